"""Reads a skops archive as data. It imports none of the classes that the archive names."""

import io
import json
from functools import cache
from typing import Any
from zipfile import ZipFile

import numpy as np


def read_proxy_objects(archive: ZipFile) -> Any:
    """Returns each object as a proxy with its attributes and class name, but no methods."""

    def read_node(node: dict[str, Any]) -> Any:
        content: Any = node.get("content")
        match node["__loader__"]:
            case "JsonNode":
                return json.loads(content)
            case "DictNode":
                return {key: read_node(value) for key, value in content.items()}
            case "ListNode" | "TupleNode":
                return [read_node(item) for item in content]
            case "NdArrayNode" if node["type"] == "numpy":
                return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)
            case "NdArrayNode":
                return np.array([read_node(item) for item in content], object)
            case "ObjectNode" | "TreeNode" if content and content["__loader__"] == "DictNode":
                proxy = _get_proxy_class(node["__class__"])()
                vars(proxy).update(read_node(content))
                return proxy
        return None

    return read_node(json.loads(archive.read("schema.json")))


@cache
def _get_proxy_class(name: str) -> type:
    return type(name, (), {})
