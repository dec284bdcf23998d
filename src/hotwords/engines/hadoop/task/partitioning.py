"""Partition keys: the first field of a record, chosen so that it hashes to a given reducer."""

from functools import cache
from itertools import chain, count, product

from hotwords.engines.job_output import COUNT_PARTITION, WORDS_PARTITION

# The hash multiplies by 31, so the last character of a key must cover all remainders modulo 31.
_KEY_ALPHABET = bytes(range(ord("`"), ord("`") + 31)).decode()


def list_data_partitions(reducer_count: int) -> list[int]:
    """Return the partitions that may receive comments, or the words of topics."""
    reserved = (COUNT_PARTITION, WORDS_PARTITION)
    return [partition for partition in range(reducer_count) if partition not in reserved]


def compute_partition(partition_key: str, reducer_count: int) -> int:
    """Return the partition that KeyFieldBasedPartitioner assigns to an ASCII key."""
    hash_code = 0
    for byte in partition_key.encode():
        hash_code = (31 * hash_code + byte) & 0xFFFFFFFF
    return (hash_code & 0x7FFFFFFF) % reducer_count


@cache
def list_partition_keys(reducer_count: int) -> list[str]:
    """Return a short key for each partition, indexed by partition."""
    candidates = chain.from_iterable(product(_KEY_ALPHABET, repeat=length) for length in count(1))
    keys: dict[int, str] = {}
    while len(keys) < reducer_count:
        key = "".join(next(candidates))
        keys.setdefault(compute_partition(key, reducer_count), key)
    return [keys[partition] for partition in range(reducer_count)]
