import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;

/** Does what each input says, to try every answer that the Java helper can give. */
public final class Toy {
  private static byte[] read(CxtmAdapter.Case input) throws Exception {
    String order = new String(Files.readAllBytes(input.path), UTF_8).trim();
    System.out.println("noise on standard output");
    if (order.equals("reject")) throw new CxtmAdapter.Rejected("\"caf\u00e9\"\n\\ \ud800", "model");
    if (order.equals("decline")) throw new CxtmAdapter.Unsupported("not this one");
    if (order.equals("throw")) throw new IllegalStateException("thrown");
    if (order.equals("exit")) System.exit(65);
    if (order.equals("named")) {
      String text = new String(Files.readAllBytes(input.input("path")), UTF_8);
      return (input.inputs.get("lib").get(0).get("base") + text).getBytes(UTF_8);
    }
    return (order + "\n").getBytes(UTF_8);
  }

  public static void main(String[] arguments) throws IOException {
    CxtmAdapter.serve(Toy::read, "toy", "1", Collections.singletonList("toy"), "cxtm");
  }
}
