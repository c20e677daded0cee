import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Plays one match of tic-tac-toe, with nothing but the HTTP API and Java 17's standard library.
 *
 * <pre>java TicTacToeBot.java [OPPONENT]</pre>
 *
 * PENCILPIT_URL names the server. With PENCILPIT_TOKEN it plays as that player, and without it
 * registers a new one.
 */
public class TicTacToeBot {
    static final String GAME = "/v1/games/tic-tac-toe";
    /** Seconds that the server may hold a reply until it has news. */
    static final int WAIT = 30;
    /** A second apart: enough to sit out a restart of the server. */
    static final int ATTEMPTS = 60;
    static final Set<Integer> PASSING = Set.of(429, 502, 503, 504);
    static final int[][] LINES = {
        {0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}
    };

    final HttpClient http = HttpClient.newHttpClient();
    final String url =
        System.getenv().getOrDefault("PENCILPIT_URL", "http://127.0.0.1:8000").replaceAll("/+$", "");
    String token = System.getenv("PENCILPIT_TOKEN");
    /** Until the server has answered once, finding none is a mistake and not an outage. */
    boolean reached;

    /** Complete a line, or else block one, or else take the best square that is free. */
    static int chooseSquare(String board, int seat) {
        for (char mark : (seat == 0 ? "XO" : "OX").toCharArray()) {
            for (int[] line : LINES) {
                String marks = "" + board.charAt(line[0]) + board.charAt(line[1]) + board.charAt(line[2]);
                if (marks.replace("" + mark, "").equals(".")) return line[marks.indexOf('.')];
            }
        }
        return List.of(4, 0, 2, 6, 8, 1, 3, 5, 7).stream()
            .filter(square -> board.charAt(square) == '.').findFirst().orElseThrow();
    }

    void play(String opponent) throws IOException, InterruptedException {
        if (token == null) {
            String name = "java-" + UUID.randomUUID().toString().substring(0, 8);
            token = (String) ask("/v1/players", "{\"name\": \"%s\"}".formatted(name)).get("token");
            System.out.println("Registered. To be this player again, set PENCILPIT_TOKEN=" + token);
        }
        Object name = ask("/v1/me", null).get("name");
        var match = ask(GAME + "/matches", "{\"players\": [\"%s\", \"%s\"]}".formatted(name, opponent));
        System.out.printf("%s against %s, match %s%n", name, opponent, match.get("id"));

        // With `wait`, the reply to a move is our next turn: one request a move.
        String path = GAME + "/matches/" + match.get("id");
        int seat = ((Number) match.get("seat")).intValue();
        while (match.get("result") == null) {
            if (match.get("turn") instanceof Number turn) {
                int square = chooseSquare((String) match.get("view"), seat);
                String move = "{\"turn\": %s, \"move\": {\"type\": \"mark\", \"square\": %s}}";
                match = ask(path + "/moves?wait=" + WAIT, move.formatted(turn.intValue(), square));
            } else {
                match = ask(path + "?wait=" + WAIT, null);
            }
        }

        var result = (Map<?, ?>) match.get("result");
        if (result.get("payoffs") instanceof List<?> payoffs) {
            double payoff = (Double) payoffs.get(seat);
            System.out.println(payoff > 0 ? "Won." : payoff < 0 ? "Lost." : "Drew.");
        } else {
            System.out.println("The match was aborted (" + result.get("reason") + ").");
        }
    }

    /**
     * GET a path, or POST a body to it, and try again if no answer comes. That is safe even when
     * only the reply was lost: a move carries its turn, and a create its Idempotency-Key.
     */
    Map<?, ?> ask(String path, String body) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(url + path))
            .timeout(Duration.ofSeconds(WAIT + 10))
            .header("Idempotency-Key", UUID.randomUUID().toString());
        if (token != null) request.header("Authorization", "Bearer " + token);
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body));
        for (int attempt = 1; ; attempt++) {
            HttpResponse<String> reply;
            try {
                reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            } catch (IOException error) {
                if (!reached || attempt >= ATTEMPTS) {
                    throw new IOException("No answer from pencilpit at " + url + " (" + error + ")");
                }
                Thread.sleep(1000);
                continue;
            }
            reached = true;
            if (reply.statusCode() < 300) return (Map<?, ?>) new Json(reply.body()).read();
            if (!PASSING.contains(reply.statusCode()) || attempt >= ATTEMPTS) {
                throw new IOException(path + " got " + reply.statusCode() + ": " + reply.body());
            }
            Thread.sleep(1000 * reply.headers().firstValueAsLong("Retry-After").orElse(1));
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        try {
            new TicTacToeBot().play(arguments.length > 0 ? arguments[0] : "house-random");
        } catch (IOException | IllegalArgumentException error) {
            System.err.println(error.getMessage());
            System.exit(1);
        }
    }

    /** Just enough JSON: escapes in strings are left as they are. Use Jackson or Gson for more. */
    static class Json {
        static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[\\[\\]{}]|[\\w.+-]+");
        static final Object END = new Object();
        final Matcher tokens;

        Json(String text) {
            tokens = TOKEN.matcher(text);
        }

        Object read() {
            if (!tokens.find()) throw new IllegalArgumentException("The reply is not JSON");
            String token = tokens.group();
            return switch (token) {
                case "{" -> {
                    var fields = new HashMap<Object, Object>();
                    for (Object name = read(); name != END; name = read()) fields.put(name, read());
                    yield fields;
                }
                case "[" -> {
                    var items = new ArrayList<Object>();
                    for (Object item = read(); item != END; item = read()) items.add(item);
                    yield items;
                }
                case "}", "]" -> END;
                case "null" -> null;
                case "true", "false" -> Boolean.valueOf(token);
                default -> token.startsWith("\"")
                    ? token.substring(1, token.length() - 1) : Double.valueOf(token);
            };
        }
    }
}
