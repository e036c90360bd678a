import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../limits';
import type { Masker } from './mask';

/** Masking sees this much more than is kept, so that the cut cannot part a secret from its name. */
const MARGIN = 8192;

/** Keeps the end of a stream in bounded memory. */
export class OutputTail {
  private readonly decoder = new StringDecoder();
  private text = '';
  private isCut = false;

  write(chunk: Buffer): void {
    this.text += this.decoder.write(chunk);
    if (this.text.length > 4 * LIMITS.outputCharacters) {
      this.text = this.text.slice(-(LIMITS.outputCharacters + MARGIN));
      this.isCut = true;
    }
  }

  read(mask: Masker): string {
    const masked = mask(stripVTControlCharacters(this.text + this.decoder.end()));
    const isCut = this.isCut || masked.length > LIMITS.outputCharacters;
    return isCut ? `[earlier output cut]\n${masked.slice(-LIMITS.outputCharacters)}` : masked;
  }
}

/** Passes a stream on in whole lines, so that no character or secret is parted between two pieces. */
export class LineRelay {
  private readonly decoder = new StringDecoder();
  private held = '';

  constructor(private readonly emit: (text: string) => void) {}

  write(chunk: Buffer): void {
    const text = this.held + this.decoder.write(chunk);
    const linesEnd = text.lastIndexOf('\n') + 1;
    const cut = text.length - linesEnd > LIMITS.outputCharacters ? text.length : linesEnd;
    this.held = text.slice(cut);
    if (cut > 0) this.emit(text.slice(0, cut));
  }

  end(): void {
    const rest = this.held + this.decoder.end();
    if (rest) this.emit(rest);
  }
}
