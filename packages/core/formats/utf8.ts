import { Refusal } from '../errors';

/** Drops a byte-order mark. `refusal` is the message for bytes that are not UTF-8. */
export function decodeUtf8(bytes: Uint8Array, refusal: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(refusal);
  }
}
