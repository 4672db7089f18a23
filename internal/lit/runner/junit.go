package runner

import (
	"encoding/xml"
	"io"
	"path/filepath"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Folder  string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Reason string `xml:"message,attr"`
	Log    string `xml:",chardata"`
}

// WriteJUnit writes results as the XML that CI systems read.
func WriteJUnit(w io.Writer, results []Result) error {
	suite := junitSuite{Name: "mirrun", Tests: len(results)}
	for _, r := range results {
		c := junitCase{Folder: filepath.ToSlash(filepath.Dir(r.Path)), Name: filepath.Base(r.Path), Seconds: float64(r.Time.Milliseconds()) / 1000}
		switch r.Verdict {
		case Failed:
			c.Failure = &junitMessage{r.Reason, r.Log}
			suite.Failures++
		case Skipped:
			c.Skipped = &junitMessage{Reason: r.Reason}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
