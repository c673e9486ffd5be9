import { hkdfSync } from 'node:crypto';
import { EncryptJWT, jwtDecrypt } from 'jose';

/** Encrypts values of one kind until a time. What was sealed for another purpose, or altered, does not open. */
export class Seal<Value> {
  readonly #key: Uint8Array;

  constructor(secret: string, purpose: string) {
    this.#key = new Uint8Array(hkdfSync('sha256', secret, '', purpose, 32));
  }

  close(value: Value, expiresAt: number): Promise<string> {
    return new EncryptJWT({ value })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setExpirationTime(Math.ceil(expiresAt / 1000))
      .encrypt(this.#key);
  }

  async open(sealed: string | undefined): Promise<Value | null> {
    try {
      const { payload } = await jwtDecrypt(sealed ?? '', this.#key, { keyManagementAlgorithms: ['dir'] });
      return payload.value as Value;
    } catch {
      return null;
    }
  }
}
