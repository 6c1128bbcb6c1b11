from .effects import tornado as tornado
from .grids import heatmap as heatmap
from .pieces import cards as cards
from .pieces import tiles as tiles
from .series import bars as bars
from .series import lines as lines
