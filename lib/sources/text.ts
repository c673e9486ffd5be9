import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The Encoding Standard's "decode": UTF-8, unless a byte order mark says UTF-16, which PowerShell's `>` writes. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** In the encoding of the bytes that it replaces, and with a byte order mark if they have one. */
export function encodeLike(bytes: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(bytes);
  if (encoding === null) return Buffer.from(text);
  const encoded = Buffer.from(`\ufeff${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? encoded.swap16() : encoded;
}

/** Decoding replaces invalid bytes with U+FFFD, so writing such a text back would damage its file. */
export function isLossless(bytes: Uint8Array, text: string): boolean {
  return !text.includes('\ufffd') || encodeLike(bytes, text).equals(bytes);
}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its disk is read-only',
  ENOSPC: 'its disk is full',
  ELOOP: 'it is a link that points to itself',
  EISDIR: 'it is a folder',
  ENOTDIR: 'there is no such file',
};

export function describeFileError(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return FILE_ERRORS[code ?? ''] ?? message;
}
