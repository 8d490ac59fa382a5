import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.io.PrintStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Loads each file under three analyzers, and prints the mappings that Lucene made or its complaint. */
public class ReadSynonyms {
    public static void main(String[] files) throws Exception {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String file : files) {
            for (Analyzer analyzer : new Analyzer[] {new WhitespaceAnalyzer(), new StandardAnalyzer(), new EnglishAnalyzer()}) {
                String source = Path.of(file).getFileName() + "\t" + analyzer.getClass().getSimpleName();
                SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer) {
                    @Override
                    public void add(CharsRef input, CharsRef output, boolean keep) {
                        out.println((source + "\t" + input + "\t" + output).replace('\0', ' '));
                        super.add(input, output, keep);
                    }
                };
                try {
                    parser.parse(Files.newBufferedReader(Path.of(file)));
                    parser.build();
                } catch (java.text.ParseException refusal) {
                    out.println(source + "\tREFUSED\t" + refusal.getCause());
                }
            }
        }
    }
}
