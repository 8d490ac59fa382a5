import java.nio.file.Path;
import java.util.Arrays;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Indexes some texts, searches for each as a phrase under a synonym file, and prints the texts found. */
public class FindWithSynonyms {
    public static void main(String[] arguments) throws Exception {
        Path rules = Path.of(arguments[0]);
        String[] texts = Arrays.copyOfRange(arguments, 1, arguments.length);
        ByteBuffersDirectory index = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()))) {
            for (String text : texts) {
                Document document = new Document();
                document.add(new TextField("text", text, Field.Store.YES));
                writer.addDocument(document);
            }
        }
        Analyzer expanding = CustomAnalyzer.builder(rules.getParent()).withTokenizer("standard")
            .addTokenFilter("synonymGraph", "synonyms", rules.getFileName().toString()).build();
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
        for (String text : texts) {
            for (ScoreDoc hit : searcher.search(new QueryBuilder(expanding).createPhraseQuery("text", text), 99).scoreDocs) {
                System.out.println(text + "\t" + searcher.doc(hit.doc).get("text"));
            }
        }
    }
}
