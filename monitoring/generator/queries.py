"""The shapes of PromQL that the dashboards share. None names a job, so all fit a lone `fleetfire serve`."""

import re

_SELECTOR = re.compile(r"\b((?:fleetfire_\w+|ALERTS)\b)(?:\{([^}]*)\})?")


def in_chosen_namespace(query: str) -> str:
    def narrow(selector: re.Match[str]) -> str:
        matchers = filter(None, ['namespace=~"$namespace"', selector[2]])
        return f"{selector[1]}{{{', '.join(matchers)}}}"

    return _SELECTOR.sub(narrow, query)


def total(expression: str, by: str = "") -> str:
    return f"sum by ({by}) ({expression})" if by else f"sum({expression})"


def per_second(counter: str, by: str = "") -> str:
    return total(f"rate({counter}[$__rate_interval])", by)


def per_minute(counter: str, by: str = "") -> str:
    return f"60 * {per_second(counter, by)}"


def quantile(fraction: float, histogram: str, by: str = "") -> str:
    buckets = per_second(f"{histogram}_bucket", f"le, {by}" if by else "le")
    return _unless_idle(f"histogram_quantile({fraction}, {buckets})")


def percentiles(histogram: str) -> dict[str, str]:
    return {f"p{percent}": quantile(percent / 100, histogram) for percent in (50, 95, 99)}


def share(part: str, whole: str) -> str:
    return _unless_idle(f"{part} / {whole}")


def of_replicas(component: str, expression: str) -> str:
    """Keep the series of those processes that run this service."""
    return f'({expression}) and on (instance) fleetfire_ready{{component="{component}"}}'


def named_by_pod(expression: str) -> str:
    """Adds `replica`: the pod's name on Kubernetes, and elsewhere the address."""
    by_address = f'label_replace({expression}, "replica", "$1", "instance", "(.+)")'
    return f'label_replace({by_address}, "replica", "$1", "pod", "(.+)")'


def _unless_idle(expression: str) -> str:
    """With no traffic the value is NaN, which fails every comparison and so leaves a gap."""
    return f"{expression} >= 0"
