// Python and Go. Only a language's own parser knows where a switch may stand, so each fault brings its own.
import { languageOf, type TextEdit } from '@codedecay/core';
import { applyEdits, type Fault } from './fault';
import { insert, nested, type Switched } from './wraps';

const GO_PACKAGE = /^(?:\s|\/\/.*\n|\/\*[^]*?\*\/)*package\s+[\p{L}\p{N}_]+/u;
const GO_IMPORTS = '; import (_cdOS "os"; _cdText "strconv"; _cdAtomic "sync/atomic")';

export function withGivenSwitches(
  file: string,
  text: string,
  faults: Fault[],
  numberOf: (fault: Fault) => number,
): Switched | undefined {
  const placed = faults.flatMap((fault) =>
    fault.switch ? { fault, wrap: fault.switch, number: numberOf(fault) } : [],
  );
  const [first, last] = [placed[0]?.number, placed.at(-1)?.number];
  if (first === undefined || last === undefined) return undefined;

  const isGo = languageOf(file) === 'go';
  // Python finds its function among the built-ins, where the hook has put it.
  const name = isGo ? `_cdOn${first}` : '_codedecay';
  const wraps = placed.map(({ wrap, number }) => ({
    ...wrap,
    before: wrap.before.replace('\0', `${name}(${number})`),
  }));
  const frame: TextEdit[] = isGo
    ? [insert(GO_PACKAGE.exec(text)?.[0].length ?? 0, GO_IMPORTS), insert(text.length, goSwitch(name, last))]
    : [];
  return {
    text: applyEdits(text, [...nested(wraps), ...frame]),
    numbers: new Map(placed.map(({ fault, number }) => [fault, number])),
    switchable: new Set(placed.map(({ fault }) => fault)),
  };
}

/**
 * No hook gets into Go, so each file notes by itself what is reached. It allocates nothing after the first time.
 * The switch itself is small enough to be inlined, since it stands in the hottest loops.
 */
function goSwitch(name: string, last: number): string {
  return `
var ${name}Fault, _ = _cdText.Atoi(_cdOS.Getenv("CODEDECAY_SWITCH"))
var ${name}Log = _cdOS.Getenv("CODEDECAY_REACHED")
var ${name}Seen [${last + 1}]uint32

func ${name}(id int) bool {
	return (${name}Fault == id || ${name}Fault < 0) && ${name}Reached(id)
}

func ${name}Reached(id int) bool {
	if ${name}Log == "" {
		return false
	}
	if _cdAtomic.LoadUint32(&${name}Seen[id]) == 0 && _cdAtomic.SwapUint32(&${name}Seen[id], 1) == 0 {
		log, _ := _cdOS.OpenFile(${name}Log, _cdOS.O_APPEND|_cdOS.O_WRONLY, 0)
		log.WriteString(_cdText.Itoa(id) + "\\n")
		log.Close()
	}
	return ${name}Fault == id
}
`;
}
