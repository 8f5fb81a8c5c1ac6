"""Read a file of rules, or another that people write in YAML."""

from collections.abc import Hashable
from typing import Any, TypeVar

import webencodings
import yaml
from pydantic import ValidationError

from graphcore.errors import RepomeshError
from graphcore.model import Model
from repomesh_operations.questions.rules.model import Rules

DEFAULT_NAME = "repomesh-rules.yaml"

M = TypeVar("M", bound=Model)


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """A repeated key would silently drop the rules under the first."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                # Merges that nest take time that doubles with each level.
                if key.value == "<<":
                    raise yaml.MarkedYAMLError(
                        None, None, "merge keys are not read", key.start_mark
                    )
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, "a key is repeated", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def parse_rules(name: str, content: bytes) -> Rules:
    return parse_file(Rules, name, content)


def parse_file(model: type[M], name: str, content: bytes) -> M:
    try:
        text = webencodings.decode(content, "utf-8")[0]
        return model.model_validate(yaml.load(text, _Loader) or {})
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise RepomeshError(f"{name}{line}: invalid YAML: {error.problem}") from None
    except ValidationError as error:
        faults = (": ".join(map(str, (name, *e["loc"], e["msg"]))) for e in error.errors()[:10])
        raise RepomeshError("\n".join(faults)) from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise RepomeshError(f"{name}: invalid YAML") from None
