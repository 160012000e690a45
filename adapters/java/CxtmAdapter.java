import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The engine's end of cxtm's JSON-lines protocol, version 1.
 *
 * <p>Copy this file beside your adapter. It needs only Java 8 or later.
 */
public final class CxtmAdapter {
  private CxtmAdapter() {}

  /** One input. */
  public static final class Case {
    /** The suite's syntax, such as "ctm" or "xtm21". */
    public final String syntax;

    /** Where the input lies, with the files that it includes. */
    public final Path path;

    /** The IRI to read it under. */
    public final String base;

    /** A preset's named inputs. Each has a "path" and a "base". */
    public final Map<String, List<Map<String, String>>> inputs;

    /** The path of the input with this name. */
    public Path input(String name) {
      return Paths.get(inputs.get(name).get(0).get("path"));
    }

    private Case(Map<String, String> request) throws IOException {
      syntax = request.get("syntax");
      path = Paths.get(request.get("path"));
      base = request.get("base");
      String index = request.get("inputs");
      String text = index == null ? "" : new String(Files.readAllBytes(Paths.get(index)), UTF_8);
      inputs = new Request(text).inputs();
    }
  }

  /** The engine. */
  public interface Reader {
    /** Gives what the engine emits for a valid input. */
    byte[] read(Case input) throws Exception;
  }

  /** Throw this when the input is invalid. Anything else that is thrown is a crash. */
  public static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;
    private final String check;

    public Rejected(String message) {
      this(message, null);
    }

    /** Also names the check that refused the input, such as "syntax" or "model". */
    public Rejected(String message, String check) {
      super(message);
      this.check = check;
    }
  }

  /** Throw this when the engine does not read the input's syntax. */
  public static final class Unsupported extends Exception {
    private static final long serialVersionUID = 1;

    public Unsupported(String message) {
      super(message);
    }
  }

  /**
   * Answers cases until cxtm closes standard input. Whatever the engine prints from now on goes to
   * standard error.
   *
   * @param emits what the reader gives: "cxtm", "jtm", "xtm", "json" or "text"
   */
  public static void serve(
      Reader reader, String name, String version, List<String> syntaxes, String emits)
      throws IOException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err);
    String claimed = syntaxes.stream().map(CxtmAdapter::quote).collect(Collectors.joining(","));
    String identity = member("name", name) + member("version", version) + member("emits", emits);
    send(out, "\"protocol\":1" + identity + ",\"syntaxes\":[" + claimed + "]");

    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Map<String, String> request = new Request(line).members();
      send(out, "\"id\":" + request.get("id") + answer(reader, request));
    }
  }

  private static String answer(Reader reader, Map<String, String> request) {
    try {
      String output = Base64.getEncoder().encodeToString(reader.read(new Case(request)));
      return member("status", "accepted") + member("outputBase64", output);
    } catch (Rejected rejected) {
      String check = member("check", rejected.check);
      return member("status", "rejected") + member("error", rejected.getMessage()) + check;
    } catch (Unsupported unsupported) {
      return member("status", "unsupported") + member("error", unsupported.getMessage());
    } catch (Exception | StackOverflowError | AssertionError crash) {
      crash.printStackTrace();
      return member("status", "crashed") + member("error", crash.toString());
    }
  }

  private static void send(OutputStream out, String members) throws IOException {
    out.write(("{" + members + "}\n").getBytes(UTF_8));
  }

  private static String member(String name, String value) {
    return value == null ? "" : "," + quote(name) + ":" + quote(value);
  }

  private static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c < ' ' || c == '"' || c == '\\') {
        json.append(String.format("\\u%04x", (int) c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }

  /** A request: the protocol promises a JSON object with no object or array inside. */
  private static final class Request {
    private final String line;
    private int at;

    Request(String line) {
      this.line = line;
    }

    Map<String, String> members() {
      Map<String, String> members = new HashMap<>();
      for (String name = token(); !name.isEmpty(); name = token()) {
        members.put(name, token());
      }
      return members;
    }

    /** The file that "inputs" names: an object of arrays, whose objects are like a request. */
    Map<String, List<Map<String, String>>> inputs() {
      Map<String, List<Map<String, String>>> inputs = new HashMap<>();
      List<Map<String, String>> files = new ArrayList<>();
      for (String name = token(); !name.isEmpty(); name = token()) {
        if (line.startsWith(":[", at)) {
          files = new ArrayList<>();
          inputs.put(name, files);
          continue;
        }
        if (files.isEmpty() || files.get(files.size() - 1).containsKey(name)) {
          files.add(new HashMap<>());
        }
        files.get(files.size() - 1).put(name, token());
      }
      return inputs;
    }

    /** The next string or number, or "" at the end. */
    private String token() {
      while (at < line.length() && isPunctuation(line.charAt(at))) {
        at++;
      }
      if (line.startsWith("\"", at)) {
        return string();
      }
      int start = at;
      while (at < line.length() && !isPunctuation(line.charAt(at))) {
        at++;
      }
      return line.substring(start, at);
    }

    private String string() {
      StringBuilder text = new StringBuilder();
      for (at++; line.charAt(at) != '"'; at++) {
        if (line.charAt(at) != '\\') {
          text.append(line.charAt(at));
        } else if (line.charAt(++at) == 'u') {
          text.append((char) Integer.parseInt(line.substring(at + 1, at + 5), 16));
          at += 4;
        } else {
          text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(line.charAt(at))));
        }
      }
      at++;
      return text.toString();
    }

    private static boolean isPunctuation(char c) {
      return "{}[]:, \t".indexOf(c) >= 0;
    }
  }
}
