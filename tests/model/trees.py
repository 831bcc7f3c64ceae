"""Opening a model file for editing. `write_tree` then gives it true checksums again."""

from gestrel.model.archive import reading_tree


def tree_of(model, path):
    model.save(path, force=True)
    with reading_tree(path) as tree:
        return {k: v for k, v in tree.items() if k not in ("format", "version", "checksum")}
