"""A tournament's terms on the wire."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from pencilpit.ladder.tournament import terms

Format: TypeAlias = Annotated[
    terms.Format | None,
    Meta(description="Makes it a tournament, seeded in the order of its players or of entry."),
]
Rounds: TypeAlias = Annotated[
    Annotated[int, Meta(ge=1, le=terms.MOST_ROUNDS)] | None,
    Meta(description="A Swiss's rounds. By default, as many as its field needs."),
]
Groups: TypeAlias = Annotated[
    Annotated[int, Meta(ge=1, le=terms.MOST_GROUPS)] | None,
    Meta(description="How many times a tournament's pairing goes round the seats. By default 1."),
]
GraceSeconds: TypeAlias = Annotated[
    Annotated[int, Meta(ge=0, le=604_800)] | None,
    Meta(description="How long a tournament waits for the absent, who then lose. By default 60."),
]
Seed: TypeAlias = Annotated[
    Annotated[int, Meta(ge=0, le=2**53)] | None,
    Meta(description="Fixes the chance in a tournament, for tests. Its players can read it."),
]
