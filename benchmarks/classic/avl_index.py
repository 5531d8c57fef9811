"""An ordered index kept in an AVL tree: insertions and range queries."""
import random
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Optional

CHUNKS = 8
SIZE = 16000  # operations per chunk


class Node:
    def __init__(self, key: int) -> None:
        self.key, self.height = key, 1
        self.left: Optional[Node] = None
        self.right: Optional[Node] = None

    def measure(self) -> None:
        self.height = 1 + max(height(self.left), height(self.right))

    def lean(self) -> int:
        return height(self.right) - height(self.left)


def height(node: Optional[Node]) -> int:
    return node.height if node else 0


def promote(child: Node, parent: Node) -> Node:
    if child is parent.left:
        parent.left, child.right = child.right, parent
    else:
        parent.right, child.left = child.left, parent
    parent.measure()
    child.measure()
    return child


def rebalance(node: Node) -> Node:
    lean = node.lean()
    if lean < -1 and node.left:
        if node.left.right and node.left.lean() > 0:
            node.left = promote(node.left.right, node.left)
        return promote(node.left, node)
    if lean > 1 and node.right:
        if node.right.left and node.right.lean() < 0:
            node.right = promote(node.right.left, node.right)
        return promote(node.right, node)
    node.measure()
    return node


def insert(node: Optional[Node], key: int) -> Node:
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    elif key > node.key:
        node.right = insert(node.right, key)
    return rebalance(node)


def between(node: Optional[Node], low: int, high: int) -> Iterator[int]:
    if node is None:
        return
    if low < node.key:
        yield from between(node.left, low, high)
    if low <= node.key <= high:
        yield node.key
    if node.key < high:
        yield from between(node.right, low, high)


def work(chunk: int) -> int:
    rng, root, answers = random.Random(chunk), None, []
    for _ in range(SIZE):
        key = rng.randrange(100_000)
        if rng.random() < 0.7:
            root = insert(root, key)
        else:
            answers.append(sum(between(root, key, key + 500)))
    return zlib.crc32(repr((height(root), answers)).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("avl_index", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
