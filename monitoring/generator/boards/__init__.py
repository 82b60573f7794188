"""What each dashboard shows, in a module for each. A figure turns red where its alert would fire."""

from monitoring.generator.boards.ai import AI
from monitoring.generator.boards.gateways import GATEWAYS
from monitoring.generator.boards.overview import OVERVIEW
from monitoring.generator.boards.rooms import ROOMS_IN_DEPTH

BOARDS = (OVERVIEW, ROOMS_IN_DEPTH, GATEWAYS, AI)
