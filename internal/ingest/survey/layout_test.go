package survey

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
)

const (
	orders     = "id int8, city text, total numeric, day date"
	ordersRows = "1|Rome, Italy|1234.5|2024-01-31 / 2|Oslo|-7.25|2024-02-01"
)

// TestSavedForms checks that each way to save one table gives that table.
func TestSavedForms(t *testing.T) {
	const (
		header = "id,city,total,day\n"
		first  = "1,\"Rome, Italy\",1234.5,2024-01-31\n"
		second = "2,Oslo,-7.25,2024-02-01\n"
		clean  = header + first + second
	)
	files := map[string]string{
		"clean":                  clean,
		"gzip":                   gzipped(t, "Orders\n"+clean),
		"byte-order mark":        "\ufeff" + clean,
		"UTF-16":                 utf16(clean),
		"CRLF":                   strings.ReplaceAll("Orders\n\n"+clean, "\n", "\r\n"),
		"CR":                     strings.ReplaceAll("Orders\n\n"+clean, "\n", "\r"),
		"mixed line ends":        strings.Replace(clean, "\n", "\r\n", 2),
		"no last newline":        strings.TrimSuffix(clean, "\n"),
		"empty rows":             "\n" + header + "\n" + first + "   \n" + second + ",,,\n,,,\n\n",
		"title":                  "Orders\n" + clean,
		"padded title":           "Orders of 2024,,,\n,,,\n" + clean,
		"title with commas":      "Orders, by city\nMade on,2024-03-01\n" + clean,
		"title with a quote":     "\"Best\" orders\n" + clean,
		"padded details":         "Account,Main,,\nFrom,2024-01-01,,\n" + clean,
		"more details than rows": "Account,Main\nFrom,2024-01-01\nTo,2024-03-01\nBalance,7\n\n" + clean,
		"comments":               "# Exported: 2024-03-01, 10:00\n# Source: shop\n" + clean,
		"group names":            "Who,,What,\n" + clean,
		"header's case":          "ID,City , Total,DAY\n" + first + second,
		"trailing delimiters":    strings.ReplaceAll(clean, "\n", ",\n"),
		"in the header only":     "id,city,total,day,\n" + first + second,
		"in the data only":       header + strings.ReplaceAll(first+second, "\n", ",\n"),
		"empty first column":     "," + header + "," + first + "," + second,
		"all quoted":             `"id","city","total","day"` + "\n" + `"1","Rome, Italy","1234.5","2024-01-31"` + "\n" + `"2","Oslo","-7.25","2024-02-01"`,
		"spaces after commas":    "id, city, total, day\n1, \"Rome, Italy\", 1234.5, 2024-01-31\n2, Oslo, -7.25, 2024-02-01\n",
		"but not before a quote": "id, city, total, day\n1,\"Rome, Italy\", 1234.5, 2024-01-31\n2, Oslo, -7.25, 2024-02-01\n",
		"aligned":                "id | city        | total  | day\n1  | Rome, Italy | 1234.5 | 2024-01-31\n2  | Oslo        | -7.25  | 2024-02-01\n",
		"tabs":                   "id\tcity\ttotal\tday\n1\tRome, Italy\t1234.5\t2024-01-31\n2\tOslo\t-7.25\t2024-02-01\n",
		"German":                 "id;city;total;day\n1;Rome, Italy;1.234,5;31.01.2024\n2;Oslo;-7,25;01.02.2024\n",
		"French":                 "id;city;total;day\n1;Rome, Italy;1\u00a0234,5;31/01/2024\n2;Oslo;\u22127,25;01/02/2024\n",
		"American":               header + "1,\"Rome, Italy\",\"1,234.5\",1/31/2024\n2,Oslo,(7.25),2/1/2024\n",
		"Swiss":                  header + "1,\"Rome, Italy\",1'234.5,31 Jan 2024\n2,Oslo,7.25-,1-Feb-2024\n",
		"exponents, month name":  header + "1,\"Rome, Italy\",1.2345E+03,\"January 31, 2024\"\n2,Oslo,-7.25e0,2024/02/01\n",
		"sep line":               "sep=:\nid:city:total:day\n1:Rome, Italy:1234.5:2024-01-31\n2:Oslo:-7.25:2024-02-01\n",
		"NDJSON": `{"id":1,"city":"Rome, Italy","total":1234.5,"day":"2024-01-31"}` + "\r\n\r\n" +
			`{"day":"2024-02-01","total":-7.25,"city":"Osl\u006f","id":2}`,
		"JSON": "\ufeff// orders\n[\n {\"ID\": 1, \"City\": \"Rome, Italy\",\n \"total\": 1234.5, \"day\": \"31/01/2024\"},\n" +
			" {\"ID\": 2, \"City\": \"Oslo\", \"total\": -7.25, \"day\": \"01/02/2024\"}\n]\n",
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			expect(t, loading{files: []string{file}}, "id bigint, city text, total numeric, day date / "+ordersRows)
			expect(t, loading{table: orders, files: []string{file}}, ordersRows)
		})
	}
}

func TestDialects(t *testing.T) {
	check(t, []example{
		{name: "lists in a field", file: "id,tags\n1,a;b\n2,c;d\n", want: "id bigint, tags text / 1|a;b / 2|c;d"},
		{name: "decimal commas and no header", file: "1,5;2,5\n3,5;4,5\n", want: "column1 numeric, column2 numeric / 1.5|2.5 / 3.5|4.5"},
		{name: "one column", file: "name\nAnn\nBob\n", want: "name text / Ann / Bob"},
		{name: "one column with a comma", file: "note\nhi\nwell, then\nbye\nso\n", want: "note text / hi / well, then / bye / so"},
		{name: "one column of decimal commas", file: "price\n1,5\n2,25\n", want: "price numeric / 1.5 / 2.25"},
		{name: "one column under a title", file: "Price list\n\nprice\n1.5\n2\n", want: "price numeric / 1.5 / 2"},
		{name: "one column or a title", file: "Full name\nSmith, John\nDoe, Jane\n", want: "ERROR file1, line 1...option skip"},
		{name: "one column, stated", options: "skip=0", file: "Full name\nSmith, John\nDoe, Jane\n", want: "full_name text / Smith, John / Doe, Jane"},
		{name: "spaces are data", file: "id,note\n1, a \n2,b\n", want: "id bigint, note text / 1| a  / 2|b"},
		{name: "inches", file: "id,size\n1,5\" nail\n2,3\" nail\n", want: `id bigint, size text / 1|5" nail / 2|3" nail`},
		{name: "TSV without quoting", file: "id\tsaid\n1\t\"Hi\" she said\n2\t\"no\n", want: `id bigint, said text / 1|"Hi" she said / 2|"no`},
		{name: "TSV with quoting", file: "id\tsaid\n1\t\"a\tb\"\n", want: "id bigint, said text / 1|a\tb"},
		{name: "backslashes", file: "id,said\n1,\"say \\\"hi\\\", ok\"\n", want: `id bigint, said text / 1|say "hi", ok`},
		{name: "a path", file: "id,dir\n1,\"C:\\\"\n2,x\n", want: `id bigint, dir text / 1|C:\ / 2|x`},
		{name: "stated", options: "delimiter=~ quote='", file: "a~b\n'x~y'~2\n", want: "a text, b bigint / x~y|2"},
		{name: "brackets in labels", file: "[id],[name]\n1,a\n", want: "[id] bigint, [name] text / 1|a"},
		{name: "Latin-1", file: "id,name\n1,Jos\xe9\n", want: "ERROR file1, line 2...encoding"},
		{name: "Latin-1, stated", options: "encoding=latin1", file: "id;name\n1;Jos\xe9\n", want: "id bigint, name text / 1|José"},
		{name: "open quote", file: "id,name\n1,a\n2,\"b\n3,c\n", want: "ERROR file1, line 3...unterminated"},
		{name: "long row", file: "id,name\n1,a\n2,b,c\n3,d\n", want: "ERROR file1, line 3: the row has 3 fields"},
		{name: "short row", file: "id,name\n1,a\n2\n3,d\n", want: "ERROR file1, line 3...option ragged"},
		{name: "ragged", options: "ragged=true", file: "id,name,n\n1,a\n2\n3,d\n", want: "id bigint, name text, n text / 1|a|~ / 2|~|~ / 3|d|~"},
		{name: "empty", file: "\n \n", want: "ERROR file1: the file is empty"},
		{name: "workbook", file: "PK\x03\x04\x14\x00", want: "ERROR workbook"},
		{name: "bad option", options: "date-order=dym", want: "ERROR invalid value...dmy, mdy, ymd"},
	})
}

func TestHeaders(t *testing.T) {
	check(t, []example{
		{name: "only", file: "a,b\n", want: "a text, b text"},
		{name: "over text", file: "name,city\nAnn,Rome\n", want: "name text, city text / Ann|Rome"},
		{name: "over text, with a title", file: "Our people\nname,city\nAnn,Rome\n", want: "name text, city text / Ann|Rome"},
		{name: "over sparse rows", file: "name,city,note\nAnn,,\nBob,Rome,x\n", want: "name text, city text, note text / Ann|~|~ / Bob|Rome|x"},
		{name: "none", file: "1,Ann\n2,Bob\n", want: "column1 bigint, column2 text / 1|Ann / 2|Bob"},
		{name: "none, with a gap", file: "n/a,Ann,3\n2,Bob,4\n", want: "column1 text, column2 text, column3 bigint / n/a|Ann|3 / 2|Bob|4"},
		{name: "none, a value recurs", file: "Ann,Rome\nBob,Oslo\nCy,Rome\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, addresses", file: "ann@example.com\nbob@example.com\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "a title above one column", file: "Price list\nprice\n1.5\n2\n", want: "ERROR line 1...option skip to 1"},
		{name: "a title apart from words", file: "Our people\n\nname\nAnn\nBob\n", want: "ERROR line 1...option skip to 2"},
		{name: "numbered by pandas", file: ",0,1\n0,0.5,0.25\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, stated", options: "header=0", file: "Ann,Rome\n", want: "column1 text, column2 text / Ann|Rome"},
		{name: "none, sparse at first", file: "Ann,\nBob,4\nCy,5\n", want: "ERROR line 1...option"},
		{name: "years", file: "land,2020,2021\nFR,1.5,1.6\n", want: "land text, 2020 numeric, 2021 numeric / FR|1.5|1.6"},
		{name: "years as data", file: "Ann,1990\nBob,1985\n", want: "column1 text, column2 bigint / Ann|1990 / Bob|1985"},
		{name: "unclear", file: "id,1,2\n7,5,6\n8,5,6\n", want: "ERROR line 1...option header"},
		{name: "names", file: ",Order ID,a,A,a_2,\"two\nlines\"\n0,1,2,3,4,5\n", want: "column1 bigint, order_id bigint, a bigint, a_3 bigint, a_2 bigint, two_lines bigint / 0|1|2|3|4|5"},
		{name: "number sign", file: "#,name\n1,a\n", want: "# bigint, name text / 1|a"},
		{name: "long names", options: "header=1", file: strings.Repeat("é", 40) + "," + strings.Repeat("é", 41), want: strings.Repeat("é", 31) + " text, " + strings.Repeat("é", 30) + "_2 text"},
		{name: "one label short", file: "name,city\nr1,Ann,Rome\nr2,Bob,Oslo\n", want: "ERROR file1, line 1"},
		{name: "units", file: "name,weight\n,kg\nAnn,60\nBob,70\n", want: "ERROR line 2...option header to 2"},
		{name: "units, stated", options: "header=2", file: "name,weight\n,kg\nAnn,60\n", want: "name text, weight bigint / Ann|60"},
		{name: "a word in the first row", file: "name,weight\nAnn,heavy\nBob,70\nCy,80\n", want: "name text, weight text / Ann|heavy / Bob|70 / Cy|80"},
		{name: "a title of one word", file: "People\nname,city\nAnn,Rome\n", want: "name text, city text / Ann|Rome"},
		{name: "a title or a label short", file: "name,\nAnn,x\nBob,y\n", want: "ERROR line 1...option skip"},
		{name: "a comment as wide as the table", file: "# made today, at noon\n\na,b\nAnn,Rome\n", want: "a text, b text / Ann|Rome"},
		{name: "repeated", file: "a,b\n1,2\n3,4\na,b\n5,6\n", want: "ERROR line 4: the row repeats the header"},
		{name: "totals", file: "name,n\nAnn,1\nBob,2\nTotal,3\n", want: "ERROR line 4...keep-totals"},
		{name: "totals, kept", options: "keep-totals=true", file: "name,n\nAnn,1\nTotal,1\n", want: "name text, n bigint / Ann|1 / Total|1"},
		{name: "none, all text", file: "Ann,Rome\nBob,Oslo\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, one column of text", file: "apple\npear\nplum\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, one row of text", file: "Ann,Rome\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, letters", file: "a\nb\nc\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, values like labels", file: "Kansas City\nRome\nMexico City\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "none, values like identifiers", file: "ann_lee\nbob\ncid_orr\n", want: "ERROR line 1...option header to 1 or 0"},
		{name: "over values like it", file: "City\nKansas City\nRome\n", want: "city text / Kansas City / Rome"},
		{name: "totals under subtotals", file: "name,n\nAnn,1\nTotal,1\nBob,2\nTotal,2\n", want: "ERROR line 5...keep-totals"},
		{name: "totals under a sparse row", file: "name,n\nAnn Lee of Rome,\nBob,2\nTotal,2\n", want: "ERROR line 4...keep-totals"},
		{name: "over text, by its case", file: "wer,wo\nAnn,Rome\nBob,Oslo\n", want: "wer text, wo text / Ann|Rome / Bob|Oslo"},
		{name: "over text, by a word", file: "Who,Home City\nAnn,Rome\n", want: "who text, home_city text / Ann|Rome"},
		{name: "over text, by digits", file: "Seat\nRow 1\nRow 2\n", want: "seat text / Row 1 / Row 2"},
		{name: "a footer", file: "name,n\nAnn,1\nBob,2\n\nAll figures are in euros,\nPage 1,\n", want: "ERROR line 5...footer"},
		{name: "a footer under numbers", file: "id,name\n1,Ann\n2,Bob\nUnaudited,\n", want: "ERROR line 4...footer"},
		{name: "a footer as wide as the table", file: "name,city\nAnn,Rome\nExported on,2024-03-01\n", want: "ERROR line 3...footer"},
		{name: "a count under one column", file: "name\nAnn\nBob\n(2 rows)\n", want: "ERROR line 4...footer"},
		{name: "a sparse last row", file: "name,n\nAnn,1\nMary Ann Lee,\n", want: "name text, n bigint / Ann|1 / Mary Ann Lee|~"},
		{name: "a sparse last number", file: "id,n\n1,1\n2,1\n-3,\n", want: "id bigint, n bigint / 1|1 / 2|1 / -3|~"},
		{name: "too wide", file: strings.Repeat("a,", maxFields) + "a\n", want: "ERROR at most 1600 columns"},
	})
}

func TestMatching(t *testing.T) {
	const people = "id int4, first_name text, Note text"
	check(t, []example{
		{name: "case and order", table: people, file: "NOTE,First Name,Id\nx,Ann,1\n", want: "1|Ann|x"},
		{name: "some columns", table: people, file: "firstName\nAnn\n", want: "|Ann|"},
		{name: "exact first", table: "a text, A text", file: "A,a\nx,y\n", want: "y|x"},
		{name: "unknown", table: people, file: "id,surname\n1,x\n", want: `ERROR file1, line 1..."surname"...ignore-unknown`},
		{name: "unknown, ignored", table: people, options: "ignore-unknown=true", file: "x,id,y\na,1,b\n", want: "1||"},
		{name: "unknown, all others filled", table: people, file: "id,first name,note,x\n1,a,b,c\n", want: `ERROR "x"...ignore-unknown`},
		{name: "a title above one column", table: "price numeric", file: "Price list\nprice\n1.5\n2\n", want: "1.5 / 2"},
		{name: "twice", table: people, file: "id,ID\n1,2\n", want: `ERROR "ID"`},
		{name: "unlabelled values", table: people, file: ",id\n0,1\n", want: `ERROR "column1"`},
		{name: "no header", table: people, file: "1,Ann,x\n", want: "1|Ann|x"},
		{name: "no header, narrow", table: people, file: "1,Ann\n", want: "ERROR option header to 0"},
		{name: "no header, wide", table: people, file: "1,Ann,x,y\n", want: `ERROR "column4"`},
		{name: "no header, all text", table: "a text, b text", file: "Ann,Rome\n", want: "ERROR option header to 0"},
		{name: "one column", table: people, file: "first name\nSmith, John\nDoe, Jane\n", want: "|Smith, John| / |Doe, Jane|"},
		{name: "keys", table: people, file: `{"First Name":"Ann"}` + "\n" + `{"ID":2}`, want: "~|Ann| / 2|~|"},
		{name: "keys in two cases", table: people, file: `{"id":1}` + "\n" + `{"ID":2}`, want: "1|| / 2||"},
		{name: "unknown key", table: people, file: `{"id":1}` + "\n" + `{"id":2,"x":1}`, want: `ERROR file1, line 2..."x"`},
		{name: "unknown key, ignored", table: people, options: "ignore-unknown=true", file: `{"id":2,"x":1}`, want: "2||"},
		{name: "no objects", table: people, file: "[]", want: ""},
	})
}

func TestNotices(t *testing.T) {
	for _, c := range []struct {
		loading
		want string
	}{
		{loading{"id int4, name text", "ignore-unknown=true", []string{",name,Remarks,id\n0,Ann,x,1\n"}}, `left out what the table has no column for: "column1", "Remarks"`},
		{loading{files: []string{"name,city\nBob,Oslo\n"}}, `took line 1, "name, city", for the header; if it is data, drop the table and set the option header to 0`},
		{loading{files: []string{"Ages\nname,age\nBob,7\n"}}, `left out the lines above line 2, from "Ages" on, as a title`},
		{loading{files: []string{"", "name,age\nBob,7\n"}}, "the file is empty"},
		{loading{options: "header=1", files: []string{"name,city\nBob,Oslo\n"}}, ""},
		{loading{files: []string{"name,age\nBob,7\n"}}, ""},
	} {
		if result, err := c.survey(t); err != nil || strings.Join(result.Files[0].Notices, "\n") != c.want {
			t.Errorf("%q: got %+v, %v", c.files, result, err)
		}
	}
}

func TestTotalsFarFromTheHead(t *testing.T) {
	rows := "name,kind,n\n" + strings.Repeat(strings.Repeat("x", 100)+",a,1\n", 15_000)
	for _, file := range []string{
		rows + "Total,,15000", rows + "Source: our shop,,\n", rows + "\"Figures, in euros, unaudited\",,\n",
		rows + ",\"Grand total:\",15000\r\n,,\r\n", gzipped(t, rows+"Total,,15000\n"), utf16(rows + "Total,,15000\n"),
	} {
		expect(t, loading{table: "name text, kind text, n int4", files: []string{file}}, "ERROR line 15002...keep-totals")
	}
}

func gzipped(t *testing.T, text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return zipped.String()
}

func utf16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}
