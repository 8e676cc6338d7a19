"""Logistic regression on the next bit, with a hashed weight for each length of context."""
import math
import zlib

import prepare

ORDER = 1
LEARNING_RATE = 0.02
TABLE_BITS = 16

weights = [0.0] * (1 << TABLE_BITS)
mask = len(weights) - 1


def hashes(context):
    return [zlib.crc32(context[-length:] if length else b"", length) for length in range(ORDER + 1)]


def chance(slots):
    total = sum(weights[slot] for slot in slots)
    return 1 / (1 + math.exp(-max(-30, min(30, total))))


def slots_of(keys, prefix):
    return [(key + prefix) & mask for key in keys]


seen = 0
for context, byte in prepare.training_bytes():
    keys = hashes(context)
    for prefix, bit in prepare.bits(byte):
        slots = slots_of(keys, prefix)
        step = LEARNING_RATE * (bit - chance(slots))
        for slot in slots:
            weights[slot] += step
    seen += 1

val_bpb = prepare.evaluate_bpb(lambda context, prefix: chance(slots_of(hashes(context), prefix)))
print(f"val_bpb:     {val_bpb:.6f}")
print(f"bytes_seen:  {seen}")
