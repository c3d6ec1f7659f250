"""Formulas are nested tuples `(kind, *parts)`. Only `bind` and `where` bind names."""


def name(text):
    return ("name", text)


def call(word, *arguments):
    return ("call", word, *arguments)


def _free(tree):
    match tree:
        case ("name", text):
            return {text}
        case ("class", *_):
            return set()
        case ("bind", _, variable, over, body):
            return _free(over) | (_free(body) - {variable})
        case ("where", variables, body, *arguments):
            return (_free(body) - set(variables)).union(*map(_free, arguments))
    return set().union(*(_free(part) for part in tree[1:] if isinstance(part, tuple)))


def free_names(*trees):
    return sorted(set().union(*map(_free, trees)))
