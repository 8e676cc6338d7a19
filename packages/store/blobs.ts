import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { BlobStore } from '#core/tree/change';
import type { Database } from './database';
import { prepared } from './sql';

export function sha256(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

export function openBlobs(db: Database): BlobStore {
  const recent = new LRUCache<string, Uint8Array>({
    max: 2000,
    maxSize: 16 * 2 ** 20,
    maxEntrySize: 2 ** 21,
    sizeCalculation: (bytes) => bytes.length + 200,
  });
  // A small Buffer is a slice of an 8 kB pool, all of which the cache would hold on to.
  const remember = (key: string, bytes: Uint8Array): void =>
    void recent.set(key, bytes.length < Buffer.poolSize ? new Uint8Array(bytes) : bytes);
  // What was stored long ago may have been swept since.
  const stored = new LRUCache<string, true>({ max: 10_000, ttl: 3_600_000 });
  return {
    async put(bytes) {
      const key = sha256(bytes);
      if (!stored.has(key)) {
        await db.$direct(prepared`INSERT INTO "Blob" (key, bytes) VALUES (${key}, ${bytes})
          ON CONFLICT (key) DO UPDATE SET "storedAt" = now()`);
        stored.set(key, true);
        remember(key, bytes);
      }
      return key;
    },
    async get(key) {
      const bytes = recent.get(key) ?? (await db.blob.findUniqueOrThrow({ where: { key } })).bytes;
      remember(key, bytes);
      return bytes;
    },
  };
}
