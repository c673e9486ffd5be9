type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const BYTE_ORDER_MARK = '\ufeff';

/** PowerShell's `>` writes UTF-16. */
function encodingOf([first, second]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** A file's text without its byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** In the encoding of the bytes that it replaces, and with a byte order mark if they have one. */
export function encodeLike(bytes: Uint8Array, text: string): Buffer {
  const encoding = encodingOf(bytes);
  const marked = new TextDecoder(encoding, { ignoreBOM: true })
    .decode(bytes.subarray(0, 3))
    .startsWith(BYTE_ORDER_MARK);
  const encoded = Buffer.from(marked ? BYTE_ORDER_MARK + text : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? encoded.swap16() : encoded;
}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its disk is read-only',
  ENOSPC: 'its disk is full',
  ELOOP: 'it is a link that leads back to itself',
  EISDIR: 'it is a folder',
  ENOTDIR: 'there is no such file',
};

export function describeFileError(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return FILE_ERRORS[code ?? ''] ?? message;
}
