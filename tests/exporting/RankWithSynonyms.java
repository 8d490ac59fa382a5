import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Ranks documents by BM25 under synonym files. The arguments are a file of documents and one of queries, one
 * on each line; engines, joined by commas; and the synonym files. An engine's name may hold "stems" (Porter's,
 * after the synonyms), "stemmed-rules" (before them) and "phrases" (else a synonym's words may stand apart).
 * Prints the engine, the file, and the numbers of the query and of one of its first ten documents, with the score.
 */
public class RankWithSynonyms {
    static Analyzer analyzer(String engine, Path rules) throws Exception {
        CustomAnalyzer.Builder builder = rules == null ? CustomAnalyzer.builder() : CustomAnalyzer.builder(rules.getParent());
        builder.withTokenizer("standard").addTokenFilter("lowercase");
        if (engine.contains("stemmed-rules")) {
            builder.addTokenFilter("stop").addTokenFilter("porterStem");
        }
        if (rules != null) {
            String parser = engine.contains("stemmed-rules") ? "en.EnglishAnalyzer" : "standard.StandardAnalyzer";
            builder.addTokenFilter("synonymGraph",
                "synonyms", rules.getFileName().toString(), "analyzer", "org.apache.lucene.analysis." + parser);
        }
        if (!engine.contains("stemmed-rules")) {
            builder.addTokenFilter("stop");
        }
        return (engine.contains("stems") ? builder.addTokenFilter("porterStem") : builder).build();
    }

    public static void main(String[] arguments) throws Exception {
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        for (String engine : arguments[2].split(",")) {
            ByteBuffersDirectory index = new ByteBuffersDirectory();
            try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(analyzer(engine, null)))) {
                for (String text : Files.readAllLines(Path.of(arguments[0]))) {
                    Document document = new Document();
                    document.add(new TextField("text", text, Field.Store.NO));
                    writer.addDocument(document);
                }
            }
            IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
            for (int file = 3; file < arguments.length; file++) {
                Path rules = Path.of(arguments[file]).toAbsolutePath();
                QueryBuilder builder = new QueryBuilder(analyzer(engine, rules));
                builder.setAutoGenerateMultiTermSynonymsPhraseQuery(engine.contains("phrases"));
                StringBuilder rows = new StringBuilder();
                int number = 0;
                for (String text : Files.readAllLines(Path.of(arguments[1]))) {
                    Query query = builder.createBooleanQuery("text", text);
                    for (ScoreDoc hit : query == null ? new ScoreDoc[0] : searcher.search(query, 10).scoreDocs) {
                        rows.append(engine + "\t" + rules.getFileName() + "\t" + number + "\t" + hit.doc + "\t" + hit.score + "\n");
                    }
                    number++;
                }
                out.print(rows);
            }
        }
        out.flush();
    }
}
