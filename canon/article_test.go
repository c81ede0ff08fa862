package canon_test

import (
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func TestQueryOfAnArticle(t *testing.T) {
	const article = "https://www.theverge.com/2020/01/02/why-the-tide-turns"
	for pair := range strings.FieldsSeq(`page=1 seite=all print=true single_page=true rss 2 wpisrc=nl_most comm_ref=x shareType=nongift
		cid=eml_a mod=e2tw xyz=twitter-main action=click section=world tag=mncol bxid=5be9`) {
		if !canon.SamePage(article+"?"+pair, article) {
			t.Errorf("%s stays", pair)
		}
	}
	for pair := range strings.FieldsSeq(`page=2 seite=2 Pagina=3 strona=2 p=2 post-id=cmaaaa1111 liveBlogEntry=abc feed=rss2 slide=1
		blz=2 city=oslo k=a1b2 resource=7 reference=12 campus=north cid=35576788 48151
		cid=5f3a2b1c9d section=2 pref=tokyo region=wales company=google update_id=1 answer=yes`) {
		if canon.SamePage(article+"?"+pair, article) {
			t.Errorf("%s goes", pair)
		}
	}
}
