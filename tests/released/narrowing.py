"""Finds where one OpenAPI document would break a program written against another."""

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def breaks(old, new):
    compare = _Comparison(old, new)
    for path, operations in old["paths"].items():
        for method, before in operations.items():
            after = new["paths"].get(path, {}).get(method)
            faults = ["it is gone"] if after is None else compare.operation(before, after)
            yield from (f"{method.upper()} {path}: {fault}" for fault in faults)


def _body(holder):
    return next(iter(holder.get("content", {}).values()), {}).get("schema", {})


def _parameters(operation):
    """As one object's schema, to be compared like a body."""
    listed = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each.get("schema", {}) for each in listed},
        "required": [each["name"] for each in listed if each.get("required")],
    }


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def operation(self, before, after):
        if after.get("security") and not before.get("security"):
            yield "it now needs a token"
        yield from self.schema(_parameters(before), _parameters(after), is_sent=True)
        bodies = (_body(each.get("requestBody", {})) for each in (before, after))
        yield from self.schema(*bodies, is_sent=True)
        for status, answer in before["responses"].items():
            if status.startswith("2") and status not in after["responses"]:
                yield f"it no longer answers {status}"
            elif status in after["responses"]:
                yield from self.schema(_body(answer), _body(after["responses"][status]), False)

    def schema(self, before, after, is_sent):
        """What is sent may only widen, and what is answered may only narrow or gain fields."""
        olds, news = _choices(self.old, before), _choices(self.new, after)
        pairs = [[(old, new) for new in news] for old in olds]
        for candidates in pairs if is_sent else zip(*pairs, strict=True):
            yield from min((list(self._one(*pair, is_sent)) for pair in candidates), key=len)

    def _one(self, before, after, is_sent):
        narrow, wide = (before, after) if is_sent else (after, before)
        if wide.get("type") not in (None, narrow.get("type")):
            yield f"its type changed from {before.get('type')} to {after.get('type')}"
        for name, inner in before.get("properties", {}).items():
            if name not in after.get("properties", {}):
                yield f"{name} is gone"
            else:
                faults = self.schema(inner, after["properties"][name], is_sent)
                yield from (f"{name}: {fault}" for fault in faults)
        for name in set(wide.get("required", [])) - set(narrow.get("required", [])):
            yield f"{name} is {'now required' if is_sent else 'no longer always there'}"
        if "items" in before:
            yield from self.schema(before["items"], after.get("items", {}), is_sent)
        if is_sent:
            yield from _tightened(before, after)


def _tightened(before, after):
    for key in after.keys() & {*_LOWER_BOUNDS, *_UPPER_BOUNDS}:
        sign = 1 if key in _LOWER_BOUNDS else -1
        if key not in before or sign * after[key] > sign * before[key]:
            yield f"its {key} is tighter"
    if "enum" in after and not set(before.get("enum", [object()])) <= set(after["enum"]):
        yield "it has fewer choices"
    for key in after.keys() & {"pattern", "const"}:
        if after[key] != before.get(key):
            yield f"its {key} changed"


def _choices(document, schema):
    if "$ref" in schema:
        return _choices(document, document["components"]["schemas"][schema["$ref"].split("/")[-1]])
    if "anyOf" in schema:
        return [choice for each in schema["anyOf"] for choice in _choices(document, each)]
    return [schema]
