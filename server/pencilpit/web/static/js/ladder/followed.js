// The player whom a ladder's reader has come to see.

import { me } from "../identity.js";
import { chosen } from "../place.js";

export const followed = () => chosen("player") ?? me()?.name;
