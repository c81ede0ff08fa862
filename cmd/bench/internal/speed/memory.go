package speed

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
)

var memorySection = section{
	name: "memory", title: "Peak memory, KiB", inputs: firstStretchedOnce,
	contenders: func(t *trial) ([]contender, error) {
		if _, err := exec.LookPath("time"); err != nil {
			return nil, err
		}
		canonurl, all, err := t.commandAndLinks()
		if err != nil {
			return nil, err
		}
		tenth, err := t.file("tenth.txt", t.urls[:len(t.urls)/10])
		if err != nil {
			return nil, err
		}
		database, report := t.path("links.db"), t.path("peak.txt")
		var contenders []contender
		for _, verb := range []struct {
			name string
			args []string
		}{
			{"import", []string{canonurl, "import", database, "-"}},
			{"key", []string{canonurl, "key"}},
			{"key --unique", []string{canonurl, "key", "--unique"}},
			{"routes", []string{canonurl, "routes", "-"}},
		} {
			peak := func(label, input string) contender {
				return contender{
					name:    verb.name + label,
					prepare: func() error { return os.RemoveAll(database) },
					gauge:   func() (float64, error) { return peakMemory(report, input, verb.args) },
				}
			}
			contenders = append(contenders, peak(", a tenth of the links", tenth), peak(", all", all))
		}
		return contenders, nil
	},
}

// peakMemory asks GNU time, since a direct child of this process would report this process's peak.
func peakMemory(report, input string, args []string) (float64, error) {
	links, err := os.Open(input)
	if err != nil {
		return 0, err
	}
	defer links.Close()
	timed := exec.Command("time", append([]string{"--format=%M", "--output=" + report}, args...)...)
	timed.Stdin = links
	if err := run(timed); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
}
