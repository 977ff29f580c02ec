"""Spring's request mappings in Kotlin."""

from functools import partial

from kundun_contracts.spring import spring_routes
from kundun_lang_kotlin.grammar import GRAMMAR
from kundun_treesitter.values import concrete_classes, value_reader

SPRING = spring_routes(
    "Spring in Kotlin", value_reader(GRAMMAR, r"\.kt$"), partial(concrete_classes, GRAMMAR)
)
