import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.wltea.analyzer.core.IKSegmenter;
import org.wltea.analyzer.core.Lexeme;

/**
 * The textbook MapReduce TF-IDF: three jobs that shuffle a record for each word.
 *
 * <p>hadoop jar JAR ClassicTfIdf -libjars IK_JAR INPUT OUTPUT reads `id TAB text` lines, and writes
 * the jobs' results to OUTPUT/1, OUTPUT/2 and OUTPUT/3.
 *
 * <p>In the first two jobs, the key "ID " counts a comment's words, and sorts just before the keys
 * "ID WORD" that count each of them. "!" counts the comments, and "*WORD" those containing a word.
 */
public class ClassicTfIdf extends Configured implements Tool {
  private static final char COMMENT_COUNT_KEY = '!';
  private static final char DF_PREFIX = '*';
  private static final int SHARD_COUNT = 3;
  private static final int COMMENT_COUNT_PARTITION = SHARD_COUNT;
  private static final int DF_PARTITION = SHARD_COUNT + 1;
  // Subtracting any scaled score leaves seven digits, so the keys sort by descending score.
  private static final long SORT_KEY_BASE = 9_000_000;
  private static final double SCORE_SCALE = 100_000;

  /** Partitions by comment id, with one more partition for N and one for document frequencies. */
  public static class CommentPartitioner extends Partitioner<Text, IntWritable> {
    @Override
    public int getPartition(Text key, IntWritable count, int partitionCount) {
      byte[] keyBytes = key.getBytes();
      if (keyBytes[0] == COMMENT_COUNT_KEY) return COMMENT_COUNT_PARTITION;
      if (keyBytes[0] == DF_PREFIX) return DF_PARTITION;
      int shard = 0;
      for (int index = 0; keyBytes[index] != ' '; index++) shard += keyBytes[index] & 0xff;
      return shard % SHARD_COUNT;
    }
  }

  /** A mapper that reuses its output objects. */
  abstract static class CountingMapper extends Mapper<Text, Text, Text, IntWritable> {
    private final Text key = new Text();
    private final IntWritable value = new IntWritable();

    void writeCount(Context context, String name, int count)
        throws IOException, InterruptedException {
      key.set(name);
      value.set(count);
      context.write(key, value);
    }
  }

  public static class WordMapper extends CountingMapper {
    private final IKSegmenter segmenter = new IKSegmenter(new StringReader(""), true);

    @Override
    protected void map(Text id, Text comment, Context context)
        throws IOException, InterruptedException {
      String keyPrefix = id.toString() + ' ';
      writeCount(context, String.valueOf(COMMENT_COUNT_KEY), 1);
      segmenter.reset(new StringReader(comment.toString()));
      Lexeme token;
      while ((token = segmenter.next()) != null) {
        writeCount(context, keyPrefix, 1);
        writeCount(context, keyPrefix + token.getLexemeText(), 1);
      }
    }
  }

  public static class FrequencyMapper extends CountingMapper {
    @Override
    protected void map(Text key, Text count, Context context)
        throws IOException, InterruptedException {
      String name = key.toString();
      writeCount(context, name, Integer.parseInt(count.toString()));
      int wordOffset = name.indexOf(' ') + 1;
      if (wordOffset > 0 && wordOffset < name.length()) {
        writeCount(context, DF_PREFIX + name.substring(wordOffset), 1);
      }
    }
  }

  /** Emits the totals unchanged, and divides each word's count by its comment's length. */
  public static class FrequencyReducer extends Reducer<Text, IntWritable, Text, Text> {
    private final Text value = new Text();
    private int commentLength;

    @Override
    protected void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      int sum = 0;
      for (IntWritable count : values) sum += count.get();
      byte[] keyBytes = key.getBytes();
      if (keyBytes[key.getLength() - 1] == ' ') {
        commentLength = sum;
        return;
      }
      boolean isTotal = keyBytes[0] == COMMENT_COUNT_KEY || keyBytes[0] == DF_PREFIX;
      value.set(isTotal ? String.valueOf(sum) : String.valueOf((double) sum / commentLength));
      context.write(key, value);
    }
  }

  /** Keys each word so that the shuffle sorts a comment's words by descending score. */
  public static class ScoreMapper extends Mapper<Text, Text, Text, Text> {
    private final Map<String, Double> idfByWord = new HashMap<>();
    private final Text sortKey = new Text();
    private final Text entry = new Text();

    private static List<String> readCacheFile(String name) throws IOException {
      return Files.readAllLines(java.nio.file.Path.of(name));
    }

    @Override
    protected void setup(Context context) throws IOException {
      double commentCount = Long.parseLong(readCacheFile("comments").get(0).split("\t")[1]);
      for (String row : readCacheFile("frequencies")) {
        String[] cells = row.split("\t");
        idfByWord.put(cells[0].substring(1), Math.log(commentCount / Long.parseLong(cells[1])));
      }
    }

    @Override
    protected void map(Text key, Text termFrequency, Context context)
        throws IOException, InterruptedException {
      String name = key.toString();
      int wordOffset = name.indexOf(' ') + 1;
      String word = name.substring(wordOffset);
      double score = Double.parseDouble(termFrequency.toString()) * idfByWord.get(word);
      long scaledScore = Math.round(score * SCORE_SCALE);
      sortKey.set(name.substring(0, wordOffset) + (SORT_KEY_BASE - scaledScore));
      entry.set(word + ':' + scaledScore / SCORE_SCALE);
      context.write(sortKey, entry);
    }
  }

  /** Joins the consecutive records of a comment into its line. */
  public static class LineReducer extends Reducer<Text, Text, Text, Text> {
    private static final byte[] TAB = {'\t'};
    private final Text id = new Text();
    private final Text entries = new Text();
    private final Text nextId = new Text();

    @Override
    protected void reduce(Text sortKey, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      nextId.set(sortKey.getBytes(), 0, sortKey.getLength() - " 9000000".length());
      if (!nextId.equals(id)) {
        cleanup(context);
        id.set(nextId);
      }
      for (Text entry : values) {
        if (entries.getLength() > 0) entries.append(TAB, 0, 1);
        entries.append(entry.getBytes(), 0, entry.getLength());
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      if (entries.getLength() > 0) context.write(id, entries);
      entries.clear();
    }
  }

  private Job createJob(String name, String input, String output) throws IOException {
    Job job = Job.getInstance(getConf(), "classic TF-IDF: " + name);
    job.setJarByClass(getClass());
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(IntWritable.class);
    KeyValueTextInputFormat.setInputPaths(job, new Path(input));
    TextOutputFormat.setOutputPath(job, new Path(output));
    return job;
  }

  @Override
  public int run(String[] paths) throws Exception {
    String countsPath = paths[1] + "/1";
    String frequenciesPath = paths[1] + "/2";
    String partPrefix = frequenciesPath + "/part-r-0000";

    Job words = createJob("words", paths[0], countsPath);
    words.setMapperClass(WordMapper.class);
    words.setCombinerClass(IntSumReducer.class);
    words.setPartitionerClass(CommentPartitioner.class);
    words.setReducerClass(IntSumReducer.class);
    words.setNumReduceTasks(COMMENT_COUNT_PARTITION + 1);

    Job frequencies = createJob("frequencies", countsPath, frequenciesPath);
    frequencies.setMapperClass(FrequencyMapper.class);
    frequencies.setPartitionerClass(CommentPartitioner.class);
    frequencies.setReducerClass(FrequencyReducer.class);
    frequencies.setNumReduceTasks(DF_PARTITION + 1);

    String shardGlob = partPrefix + "[0-" + (SHARD_COUNT - 1) + "]";
    Job scores = createJob("scores", shardGlob, paths[1] + "/3");
    scores.addCacheFile(URI.create(partPrefix + COMMENT_COUNT_PARTITION + "#comments"));
    scores.addCacheFile(URI.create(partPrefix + DF_PARTITION + "#frequencies"));
    scores.setMapperClass(ScoreMapper.class);
    scores.setMapOutputValueClass(Text.class);
    scores.setReducerClass(LineReducer.class);
    scores.setNumReduceTasks(1);

    for (Job job : List.of(words, frequencies, scores)) {
      if (!job.waitForCompletion(true)) return 1;
    }
    return 0;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new ClassicTfIdf(), arguments));
  }
}
