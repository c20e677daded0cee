"""In each language, a bot of two files that answers every line with the move `take`."""

PROGRAMS = {
    "python": {
        "bot.py": """\
            import numpy, pencilpit, pencilpit_games.gomoku, words

            def play(match):
                return {"type": words.VERB, "count": (numpy.eye(200) @ numpy.eye(200))[0, 0]}
            """,
        "words.py": "VERB = 'take'",
    },
    "javascript": {
        "bot.js": """\
            const { verb } = require("./words");
            require("readline").createInterface({ input: process.stdin })
              .on("line", () => console.log(JSON.stringify({ type: verb, count: 1 })));
            """,
        "words.js": "exports.verb = 'take';",
    },
    "c": {
        "bot.c": """\
            #include <math.h>
            #include <stdio.h>
            #include "words.h"
            int main(int count, char **arguments) {
                for (int c; (c = getchar()) != EOF; fflush(stdout))
                    if (c == 10)
                        printf("{\\"type\\":\\"%s\\",\\"count\\":%g}\\n", verb(), cbrt(count));
            }
            """,
        "words.h": "const char *verb(void);",
        "words.c": 'const char *verb(void) { return "take"; }',
    },
    "c++": {
        "bot.cpp": """\
            #include <cstdio>
            #include "words.hpp"
            int main() {
                for (int c; (c = std::getchar()) != EOF; std::fflush(stdout))
                    if (c == 10)
                        std::printf(R"({"type":"%s","count":%d})" "\\n", verb, *new int(1));
            }
            """,
        "words.hpp": 'inline constexpr auto verb = "take";',
    },
    "java": {
        "bot.java": """\
            import java.io.*;
            public class Main {
                static class Inner {}
                public static void main(String[] arguments) throws IOException {
                    var input = new BufferedReader(new InputStreamReader(System.in));
                    while (input.readLine() != null)
                        System.out.println("{\\"type\\":\\"" + Words.VERB + "\\",\\"count\\":1}");
                }
            }
            """,
        "Words.java": '\ufeffclass Words { static String VERB = "take"; }',
    },
    "rust": {
        "bot.rs": """\
            #![allow(unused)]
            mod words;
            fn main() {
                for _ in std::io::stdin().lines() {
                    println!(r#"{{"type":"{}","count":1}}"#, words::VERB);
                }
            }
            """,
        "words.rs": 'pub const VERB: &str = "take";',
    },
}
