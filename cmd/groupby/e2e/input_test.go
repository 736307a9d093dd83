package e2e

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
)

const (
	sumByKey = "run in.csv -k k -a sum(v)"
	tiny     = "k,v\na,1\na,2\n"
	tinySum  = "k,v_sum\na,3\n"
)

// readsAsTiny checks that a file, read with the flags, gives the result of tiny.
func readsAsTiny(name, input, flags string) rule {
	return prints(name, input, sumByKey+" "+flags, tinySum)
}

// pastTheTop is a file that holds only the usual row in its first MiB.
func pastTheTop(header, usual, late string) string {
	return header + "\n" + strings.Repeat(usual+"\n", 1<<20/len(usual)+1) + late + "\n"
}

func compress(t *testing.T, codec, text string) string {
	var packed bytes.Buffer
	var writer io.WriteCloser = gzip.NewWriter(&packed)
	var err error
	switch codec {
	case "zstd":
		writer, err = zstd.NewWriter(&packed)
	case "xz":
		writer, err = xz.NewWriter(&packed)
	}
	if err == nil {
		_, err = io.WriteString(writer, text)
		err = errors.Join(err, writer.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestSources(t *testing.T) {
	tree := files{"d/a.csv": tiny, "d/sub/b.csv": "v;k\n4;a\n", "d/.hidden.csv": tiny, "d/_meta/c.csv": tiny}
	rules := []rule{
		prints("stdin as a dash", tiny, "run - in.csv", "count\n4\n"),
		prints("folders", "", "run d -k k -a sum(v)", "k,v_sum\na,7\n").with(tree),
		prints("globs", "", "run d/s*/*.csv -k k -a sum(v)", "k,v_sum\na,4\n").with(tree),
		prints("partition folders", "", "run p -k year,to -a sum(v)", "year,to,v_sum\n2023,a b,3\n2024,,3\n").
			with(files{"p/year=2023/to=a%20b/0.csv": tiny, "p/year=2024/to=__HIVE_DEFAULT_PARTITION__/0.csv": tiny}),
		prints("a filter passes over partitions", "", "run p --where year=2024 -a sum(v)", "v_sum\n3\n").
			with(files{"p/year=2023/0.csv": "k,v\na,1\nshort\n", "p/year=2024/0.csv": tiny}),
		prints("first and last follow the order of files", tiny, "run z.csv in.csv -a first(v),last(v)", "v_first,v_last\n9,2\n").
			with(files{"z.csv": "v\n9\n"}),
		refuses("a glob that matches nothing", "", "run *.tsv", badData, `\*\.tsv`),
		refuses("a file without the column", tiny, "run in.csv b.csv -k k", badCall, `b\.csv`).with(files{"b.csv": "x,v\na,1\n"}),
	}
	long := numbered("k,v", "a,%d", 50_000)
	bzip2 := fixture(t, "tiny.csv.bz2")
	rules = append(rules, readsAsTiny("bzip2", bzip2, ""), refuses("cut-off bzip2", bzip2[:len(bzip2)-5], sumByKey, badData, `in\.csv`))
	for _, codec := range []string{"gzip", "zstd", "xz"} {
		packed := compress(t, codec, long)
		rules = append(rules,
			readsAsTiny(codec+" whatever the name", compress(t, codec, tiny), ""),
			prints(codec+" streams in a row on stdin", packed+compress(t, codec, "a,1\n"), "run", "count\n50001\n"),
			refuses("cut-off "+codec, packed[:len(packed)-3], sumByKey+" --on-error skip", badData, `in\.csv`))
	}
	check(t, rules...)
}

func TestLayout(t *testing.T) {
	check(t,
		readsAsTiny("semicolons", "k;v;note\na;1;x,y\na;2;z\n", ""),
		readsAsTiny("tabs", "k\tv\na\t1\na\t2\n", ""),
		readsAsTiny("bars", "k|v\na|1\na|2\n", ""),
		readsAsTiny("a sep line", "sep=:\nk:v\na:1\na:2\n", ""),
		readsAsTiny("a given separator", "k^v\na^1\na^2\n", "-d ^"),
		readsAsTiny("whitespace", " k   v\na\t1\n  a 2  \n", "-W"),
		readsAsTiny("titles", "Report\nMay,,\n\nk,v,n\na,1,x\na,2,y\n", "").noting("title|passed over|skipped"),
		readsAsTiny("skipped rows", "x,y\n1,2\n"+tiny, "--skip-rows 2"),
		readsAsTiny("comments", "# by hand\nk,v\na,1\n#a,5\na,2\n", "--comment #"),
		readsAsTiny("CRLF", "k,v\r\na,1\r\na,2\r\n", ""),
		readsAsTiny("CR", "k,v\ra,1\ra,2", ""),
		readsAsTiny("quoted everything", "\"k\",\"v\"\n\"a\",\"1\"\n\"a\",\"2\"", ""),
		readsAsTiny("blank rows", "k,v\n\na,1\n\n\na,2\n\n", ""),
		readsAsTiny("bare separators", "k,v\na,1\n,\na,2\n", "").noting(`\b1\b`, "--keep-empty-rows"),
		readsAsTiny("a trailing separator on every row", "k,v\na,1,\na,2,\n", ""),
		prints("empty rows kept", "k,v\na,1\n,\n", "run -k k --keep-empty-rows", "k,count\na,1\n,1\n"),
		prints("no header", "a,1\na,2\n", "run --no-header -k 1 -a sum(c2)", "c1,c2_sum\na,3\n"),
		prints("quoting", "k,v\n\"x,\"\"y\"\"\r\nz\",1\n5\" nail,2\n", sumByKey, "k,v_sum\n\"5\"\" nail\",2\n\"x,\"\"y\"\"\r\nz\",1\n"),
		refuses("the header is lower down", "x,y\n1,2\n"+tiny, sumByKey, badCall, `--skip-rows.2`),
		refuses("a trailing separator on one row", "k,v\na,1\na,2,\na,3\n", sumByKey, badData, `\b3\b`),
		refuses("a short row", "k,v,n\na,1,x\na,2\na,3,x\n", sumByKey, badData, `\b3\b`, "--on-error"),
		refuses("a long row far down", pastTheTop("k,v", "aaaaaaaa,1", "a,1,2"), "run", badData, "--on-error"),
		refuses("an unclosed quote", "k,v\na,1\na,\"2\n", sumByKey, badData, "quote", `\b3\b`),
		refuses("a row over the limit", "k,v\n"+strings.Repeat("x", 3<<20)+",1\n", sumByKey+" --max-row-size 1MiB", badData, "--max-row-size"),
		prints("a long row under the limit", "k,v\n"+strings.Repeat("x", 3<<20)+",1\n", "run -a sum(v)", "v_sum\n1\n"),
		refuses("too many columns", strings.Repeat("c,", 100_000)+"c\n", "run", badData, "100,?000"),
	)
}

func TestEncodings(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(tiny)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	check(t,
		readsAsTiny("UTF-8 mark", "\ufeff"+tiny, ""),
		readsAsTiny("UTF-16 little-endian", utf16(unicode.LittleEndian), ""),
		readsAsTiny("UTF-16 big-endian", utf16(unicode.BigEndian), ""),
		readsAsTiny("invalid bytes in an unused column", "k,v,n\na,1,\xff\na,2,x\n", ""),
		prints("a named encoding", "k\n\x93\xfa\x96\x7b\n", "run -k k --encoding shift_jis", "k,count\n日本,1\n"),
		refuses("invalid bytes in a key", "k\nok\nna\xefve\n", "run -k k", badData, "--encoding", `\b3\b`),
		refuses("invalid bytes in a value", "k\nok\nna\xefve\n", "run -a list(k)", badData, "--encoding"),
		refuses("unknown encoding", tiny, "run --encoding klingon", badCall, "klingon"),
	)
}

func TestNumberAndDateStyles(t *testing.T) {
	sums := func(name, input, flags, want string) rule {
		return prints(name, input, "run --no-output-header -a sum(v) "+flags, want+"\n")
	}
	months := func(name, values, flags, want string) rule {
		return prints(name, column(strings.Split(values, "|")...), "run --no-output-header -k month(x) "+flags, want)
	}
	check(t,
		sums("thousands commas", "k,v\na,\"1,234.5\"\na,2\n", "", "1236.5"),
		sums("thousands points", "k;v\na;1.234,5\na;1.000\n", "", "2234.5"),
		sums("thousands spaces", "k;v\na;1 234,5\na;1\u00a0000\n", "", "2234.5"),
		sums("currency", "k;v\na;-1,50 €\na;4,00 €\n", "", "2.5"),
		sums("told the comma is decimal", "k;v\na;1,234\n", "--decimal-comma", "1.234"),
		sums("told the point is decimal", "k;v\na;1,234\n", "--decimal-point", "1234"),
		sums("plain numbers are plain", "k,v\na,1.250\n", "", "1.25"),
		sums("a point that cannot mark thousands", "k;v\na;1.250\na;0.5\n", "", "1.75"),
		sums("each file by itself", "k;v\na;1,5\n", "in.csv b.csv", "2001.75").with(files{"b.csv": "k;v\na;2,000.25\n"}),
		refuses("two readings", "k;v\na;7,125\n", sumByKey, badData, "--decimal-comma", "--decimal-point"),
		refuses("points in a semicolon file", "k;v\na;7.125\n", sumByKey, badData, "--decimal-comma", "--decimal-point"),
		refuses("two currencies", "k,v\na,$1\na,£2\n", sumByKey, badData, "£2"),
		refuses("a late contradiction", pastTheTop("k;v", "aaaaaaaa;1,5", "a;2.5"), sumByKey, badData, `2\.5`),

		months("day first", "13/01/2024|01/02/2024", "", "2024-01,1\n2024-02,1\n"),
		months("month first", "1/13/2024|1/2/2024", "", "2024-01,2\n"),
		months("points", "31.12.2023", "", "2023-12,1\n"),
		months("year first", "2024/03/04", "", "2024-03,1\n"),
		months("month names", "4 Mar 2024", "", "2024-03,1\n"),
		months("told the order", "03/04/2024", "--date-order mdy", "2024-03,1\n"),
		refuses("two date orders", column("01/02/2024"), "run -k month(x)", badData, "--date-order"),
		refuses("a late date in the other order", pastTheTop("x", "13/01/2024", "01/13/2024"), "run -k month(x)", badData, "01/13/2024"),
	)
}

func TestNotes(t *testing.T) {
	check(t,
		prints("a total row", "k,v\na,1\nb,2\nTOTAL,3\n", "run -a sum(v)", "v_sum\n6\n").noting("total"),
		prints("keys that differ by case", "k\nOslo\noslo\n", "run -k k", "k,count\nOslo,1\noslo,1\n").noting("case", "oslo"),
		readsAsTiny("skipped rows are counted", "k,v\na,1\na,x\nb\nb,1,2\na,2\n", "--on-error skip").noting(`\b3\b`),
	)
}

func TestRejectsKeepsSkippedRows(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("in.csv", "k,v\na,1\nlonely\nb,many\na,2\n")
	s.expect(tinySum, words(sumByKey+" --on-error skip --rejects bad.csv")...)
	s.contains("bad.csv", s.read("bad.csv"), "lonely", "b,many")
}
