package ids

import (
	"strings"
	"testing"
)

func TestRecognisers(t *testing.T) {
	const uuid = "e40b1d0d-DC6B-4d78-9172-d183b3ff3769"
	for name, test := range map[string]struct {
		recognise func(string) bool
		yes, no   string
	}{
		"IsYear":               {IsYear, "1900 2099", "1899 2100 20x4 202 20245"},
		"IsUUID":               {IsUUID, uuid, uuid + "0 " + uuid[1:] + " deadbeef-dead-beef-face-added-to-bed"},
		"IsVersion":            {IsVersion, "v1 V2 v1beta1 v2alpha v1p2alpha3 v20240131", "v video v1x v12345 2.0"},
		"IsForeignPlaceholder": {IsForeignPlaceholder, ":id * ** %3Cint:id%3E [id] [[...slug]]", "id : [1] %3C *.js"},
		"IsAPIRoot":            {IsAPIRoot, "api rest v2 v2.1", "apiary video v v1.2.3"},
	} {
		for _, text := range strings.Fields(test.yes) {
			if !test.recognise(text) {
				t.Errorf("%s(%q) is false", name, text)
			}
		}
		for _, text := range append(strings.Fields(test.no), "") {
			if test.recognise(text) {
				t.Errorf("%s(%q) is true", name, text)
			}
		}
	}
}
