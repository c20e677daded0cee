/* A Gomoku bot that plays a random empty square of a board of 15.
 * Built with -DGOMOCUP it speaks that protocol, and otherwise lines of JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 15

static char line[1 << 16];

#ifdef GOMOCUP

static char taken[SIZE * SIZE];

static void move(void) {
    int square;
    do square = rand() % (SIZE * SIZE); while (taken[square]);
    taken[square] = 1;
    printf("%d,%d\n", square % SIZE, square / SIZE);
}

int main(void) {
    int x, y;
    srand(SEED);
    while (fgets(line, sizeof line, stdin) && strncmp(line, "END", 3)) {
        if (!strncmp(line, "INFO", 4)) continue;
        if (sscanf(line, "TURN %d,%d", &x, &y) == 2) {
            taken[y * SIZE + x] = 1;
            move();
        } else if (sscanf(line, "%d,%d", &x, &y) == 2) {
            taken[y * SIZE + x] = 1;
        } else if (!strncmp(line, "BEGIN", 5) || !strncmp(line, "DONE", 4)) {
            move();
        } else if (!strncmp(line, "BOARD", 5)) {
            memset(taken, 0, sizeof taken);
        } else if (!strncmp(line, "ABOUT", 5)) {
            printf("name=\"dice%d\"\n", SEED);
        } else {
            memset(taken, 0, sizeof taken);
            puts("OK");
        }
        fflush(stdout);
    }
}

#else

int main(void) {
    srand(SEED);
    while (fgets(line, sizeof line, stdin)) {
        char *move = strstr(line, "\"legal_moves\"");
        int count = atoi(strstr(move, "\"legal_count\"") + strlen("\"legal_count\":"));
        for (int skip = rand() % count; skip >= 0; skip--) move = strchr(move + 1, '{');
        printf("%.*s\n", (int)(strchr(move, '}') - move + 1), move);
        fflush(stdout);
    }
}

#endif
