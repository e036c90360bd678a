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
