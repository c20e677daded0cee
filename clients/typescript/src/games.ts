/** Each game's types, by its name. Of a game that is not built in, views and moves are unknown. */

import type { components, paths } from "./api.js";

export type Schemas = components["schemas"];

type NameIn<Path> = Path extends `/v1/games/${infer Name}/turns` ? Name : never;
type BuiltIn = NameIn<keyof paths>;
type TurnsOf<G extends BuiltIn> =
  paths[`/v1/games/${G}/turns`]["post"]["responses"][200]["content"]["application/json"];
type AnyMatch = Omit<TurnsOf<BuiltIn>["turns"][number], "options" | "view" | "legal_moves"> & {
  options: Record<string, unknown>;
  view: unknown;
  legal_moves: unknown[] | null;
};

export type Game = BuiltIn | (string & {});

export type Match<G extends Game = string> = G extends BuiltIn
  ? TurnsOf<G>["turns"][number]
  : AnyMatch;

export type View<G extends Game = string> = G extends BuiltIn
  ? NonNullable<Match<G>["view"]>
  : unknown;

export type Move<G extends Game = string> = NonNullable<Match<G>["legal_moves"]>[number];

/** A match in which the caller is to move. */
export type Turn<G extends Game = string> = Match<G> & {
  seat: number;
  turn: number;
  view: View<G>;
  /** Set it to give this turn's move a short note, which others see once the match is over. */
  note?: unknown;
  /** Set it, up to 10, to be asked again so often in this turn if the move is refused. */
  retries?: number;
  /** The earlier tries at this turn, if there were any. */
  refusals?: RefusedAnswer[];
};

export interface RefusedAnswer {
  /** The move, as JSON. */
  answer: string;
  reason: string;
}

export type Play<G extends Game = string> = (match: Turn<G>) => Move<G> | Promise<Move<G>>;

/** The same as `Play`, but an inline function's `type: "mark"` is not widened to a string. */
export type PlayOf<G extends Game> = G extends BuiltIn ? Play<G> : Play;

export type Turns = Omit<TurnsOf<BuiltIn>, "turns" | "news"> & { turns: Turn[]; news: Match[] };

export function gamePath(game: string, ...rest: string[]): string {
  return `/v1/games/${[game, ...rest].map(encodeURIComponent).join("/")}`;
}
