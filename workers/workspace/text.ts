import { isUtf8 } from 'node:buffer';

/** As git judges it, but by the whole file. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.includes(0);
}

/** Null unless the bytes are UTF-8 text, which can be edited and written back unharmed. */
export function editableText(bytes: Uint8Array): string | null {
  return isUtf8(bytes) && !isBinary(bytes) ? Buffer.from(bytes).toString() : null;
}
