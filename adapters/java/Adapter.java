import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Connects an engine to cxtm. Until you change {@code read}, cxtm's own reader stands in. */
public final class Adapter {
  private static final List<String> SYNTAXES =
      Arrays.asList("ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml");

  private static byte[] read(CxtmAdapter.Case input) throws Exception {
    // Replace this body: parse the file input.path with input.base as its base locator, and
    // return the map. Turn your parser's own exceptions, and no others, into Rejected.
    String standIn = System.getenv("STAND_IN");
    Process process =
        new ProcessBuilder(standIn, "canon", "--syntax", input.syntax, input.path.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    for (int next; (next = process.getInputStream().read()) >= 0; ) output.write(next);
    int status = process.waitFor();
    if (status == 65) throw new CxtmAdapter.Rejected("the document is invalid");
    if (status != 0) throw new IOException("the stand-in exited with status " + status);
    return output.toByteArray();
  }

  public static void main(String[] arguments) throws IOException {
    // With "jtm" or "xtm" for "cxtm", read returns a dump and cxtm writes the canonical form.
    CxtmAdapter.serve(Adapter::read, "stand-in", "0.0.0", SYNTAXES, "cxtm");
  }
}
