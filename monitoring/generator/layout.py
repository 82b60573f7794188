"""Panels and their places on Grafana's grid: a line of figures on top, then titled rows of graphs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from string import ascii_uppercase

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as models

from monitoring.generator.queries import in_chosen_namespace

OUTPUT = Path(__file__).resolve().parent.parent / "dashboards"

_SOURCE = options.DataSourceRef(type_val="prometheus", uid="prometheus")
# Where a port-forward puts it.
_CONSOLE = "http://localhost:8090"
_GRID_WIDTH = 24
# The figures and two rows of graphs fit on a laptop's screen.
_FIGURE_HEIGHT, _GRAPH_HEIGHT = 4, 8
_ALL_ZERO = models.MatcherConfig(id_val="byValue", options={"reducer": "allIsZero", "op": "gte", "value": 0})
_HIDDEN = models.DynamicConfigValue(
    id_val="custom.hideFrom", value={"legend": True, "tooltip": True, "viz": True}
)


@dataclass(frozen=True)
class Figure:
    """One number, as it is now. `colors` starts with the lowest values' color, and changes at each step."""

    title: str
    description: str
    query: str
    unit: str = "short"
    colors: Sequence[str] = ("text",)
    steps: Sequence[float] = ()
    # Shown when the query has no value.
    blank: str = "no data"

    def panel(self) -> stat.Panel:
        steps = zip((None, *self.steps), self.colors, strict=True)
        thresholds = [models.Threshold(value=step, color=color) for step, color in steps]
        return (
            stat.Panel()
            .with_target(_target(self.query).instant().ref_id("A"))
            .thresholds(dashboard.ThresholdsConfig().mode(models.ThresholdsMode.ABSOLUTE).steps(thresholds))
            .color_scheme(dashboard.FieldColor().mode(models.FieldColorModeId.THRESHOLDS))
            .color_mode(options.BigValueColorMode.VALUE)
            .graph_mode(options.BigValueGraphMode.NONE)
            .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
            .no_value(self.blank)
        )


@dataclass(frozen=True)
class Graph:
    """`queries` are keyed by their legends."""

    title: str
    description: str
    queries: Mapping[str, str]
    unit: str = "short"
    stacked: bool = False

    def panel(self) -> timeseries.Panel:
        stacking = options.StackingMode.NORMAL if self.stacked else options.StackingMode.NONE
        panel = (
            timeseries.Panel()
            .min(0)
            .fill_opacity(35 if self.stacked else 0)
            .stacking(common.StackingConfig().mode(stacking))
            .color_scheme(dashboard.FieldColor().mode(models.FieldColorModeId.PALETTE_CLASSIC))
            .legend(
                common.VizLegendOptions()
                .show_legend(True)
                .display_mode(options.LegendDisplayMode.LIST)
                .placement(options.LegendPlacement.BOTTOM)
            )
            .tooltip(
                common.VizTooltipOptions()
                .mode(options.TooltipDisplayMode.MULTI)
                .sort(options.SortOrder.DESCENDING)
                .hide_zeros(True)
            )
        )
        # A line of zeros is news where each is a replica, and clutter where each is a kind of event.
        if "{{replica}}" not in self.queries:
            panel.with_override(_ALL_ZERO, [_HIDDEN])
        for letter, (legend, query) in zip(ascii_uppercase, self.queries.items(), strict=False):
            panel.with_target(_target(query).range().legend_format(legend).ref_id(letter))
        return panel


@dataclass(frozen=True)
class Board:
    name: str
    description: str
    figures: Sequence[Figure]
    rows: Mapping[str, Sequence[Graph]]

    @property
    def file_name(self) -> str:
        return f"{self.name.lower()}.json"

    def to_json(self) -> str:
        board, ids = self._frame(), count(1)

        def add_line(line: Sequence[Figure | Graph], height: int) -> None:
            width, left_over = divmod(_GRID_WIDTH, len(line))
            if left_over:
                raise ValueError(f"{len(line)} panels cannot share a line of {self.name} evenly.")
            for item in line:
                panel = item.panel().id(next(ids)).title(item.title).description(item.description)
                board.with_panel(panel.datasource(_SOURCE).unit(item.unit).span(width).height(height))

        add_line(self.figures, _FIGURE_HEIGHT)
        for title, graphs in self.rows.items():
            board.with_row(dashboard.Row(title).id(next(ids)))
            add_line(graphs, _GRAPH_HEIGHT)
        built = board.build()
        for link in built.links or ():
            # The SDK's default hides the way to the other dashboards in a menu.
            link.placement = None  # type: ignore[assignment]
        return json.dumps(built, cls=JSONEncoder, indent=2, sort_keys=True) + "\n"

    def _frame(self) -> dashboard.Dashboard:
        namespace = (
            dashboard.QueryVariable("namespace")
            .label("Namespace")
            .datasource(_SOURCE)
            .query("label_values(fleetfire_build_info, namespace)")
            .refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
            .include_all(True)
            # This matches a series with no such label too, as all are outside Kubernetes.
            .all_value(".*")
            .current(models.VariableOption(text="All", value="$__all"))
        )
        siblings = (
            dashboard.DashboardLink("Fleetfire")
            .type(models.DashboardLinkType.DASHBOARDS)
            .tags(["fleetfire"])
            .include_vars(True)
            .keep_time(True)
        )
        console_address = (
            dashboard.TextBoxVariable("console")
            .label("Console's address")
            .default_value(_CONSOLE)
            .current(models.VariableOption(text=_CONSOLE, value=_CONSOLE))
        )
        console = (
            dashboard.DashboardLink("Console: room by room")
            .type(models.DashboardLinkType.LINK)
            .url("${console:raw}")
            .target_blank(True)
        )
        return (
            dashboard.Dashboard(f"Fleetfire: {self.name}")
            .uid(f"fleetfire-{self.name.lower()}")
            .description(self.description)
            .tags(["fleetfire"])
            .time("now-1h", "now")
            .refresh("30s")
            .tooltip(models.DashboardCursorSync.CROSSHAIR)
            .with_variable(namespace)
            .with_variable(console_address)
            .link(siblings)
            .link(console)
        )


def _target(query: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(_SOURCE).expr(in_chosen_namespace(query))
