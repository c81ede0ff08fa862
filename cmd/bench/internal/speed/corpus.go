package speed

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/canonurl/canonurl/canon"
)

type corpus struct {
	name string
	urls []string
}

var publicCorpora = []string{"urls-reddit.txt", "urls-newsletter.txt", "urls-directory.txt", "urls-access-log.txt"}

func loadCorpora(files []string, generatedSize int) ([]corpus, error) {
	if folder := os.Getenv("CANONURL_DATA"); len(files) == 0 && folder != "" {
		for _, name := range publicCorpora {
			files = append(files, filepath.Join(folder, name))
		}
	}
	if len(files) == 0 {
		return []corpus{generate("generated", generatedSize, generator.mixed)}, nil
	}
	var loaded []corpus
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		urls := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
		if len(urls) == 0 {
			return nil, fmt.Errorf("%s has no URLs", file)
		}
		loaded = append(loaded, corpus{strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), urls})
	}
	return loaded, nil
}

// stretched repeats the corpus up to size. Each repeat gets a path prefix of its own, so that the share of
// duplicates stays the same.
func (c corpus) stretched(size int) corpus {
	urls := make([]string, size)
	for i := range urls {
		urls[i] = c.urls[i%len(c.urls)]
		if repeat := i / len(c.urls); repeat > 0 {
			if parts := strings.SplitN(urls[i], "/", 4); len(parts) >= 3 {
				parts[2] += fmt.Sprint("/r", repeat)
				urls[i] = strings.Join(parts, "/")
			}
		}
	}
	return corpus{c.name, urls}
}

func (c corpus) paths() corpus {
	paths := make([]string, len(c.urls))
	for i, url := range c.urls {
		paths[i], _ = canon.Path.Of(url)
	}
	return corpus{c.name, paths}
}

func shapes(size int) []corpus {
	return []corpus{
		generate("trackers", max(1, size/5), generator.tracked),
		generate("non-ASCII", max(1, size/5), generator.nonASCII),
		generate("2 KB", max(1, size/50), generator.long),
		generate("wrappers", max(1, size/5), generator.wrapped),
	}
}

type generator struct{ *rand.Rand }

func generate(name string, size int, one func(generator) string) corpus {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	urls := make([]string, size)
	for i := range urls {
		urls[i] = one(g)
	}
	// One block of memory, like a corpus read from a file.
	return corpus{name, strings.Split(strings.Join(urls, "\n"), "\n")}
}

func (g generator) pick(choices string) string {
	words := strings.Fields(choices)
	return words[g.IntN(len(words))]
}

func (g generator) word() string {
	return g.pick("news blog garden river paper market winter review travel music kitchen photo guide city science history")
}

func (g generator) token(length int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	token := make([]byte, length)
	for i := range token {
		token[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(token)
}

func (g generator) page() string {
	site := g.pick("https:// https:// https://www. http://www.") + g.word() + g.word() + g.pick(".com .com .org .net .co.uk")
	switch g.IntN(3) {
	case 0:
		return fmt.Sprintf("%s/%s/%d", site, g.word(), g.IntN(1e7))
	case 1:
		return fmt.Sprintf("%s/%d/%02d/%s-%s-%s/", site, 2010+g.IntN(16), 1+g.IntN(12), g.word(), g.word(), g.word())
	default:
		return fmt.Sprintf("%s/%s/%s%s", site, g.word(), g.token(7), g.pick(".html .jpg .pdf"))
	}
}

// mixed resembles links that people share: about three in ten have a query.
func (g generator) mixed() string {
	switch n := g.IntN(100); {
	case n < 62:
		return g.page()
	case n < 66:
		return g.page() + "#" + g.word()
	case n < 70:
		return fmt.Sprintf("https://%s/%s/status/%d", g.pick("twitter.com x.com"), g.word(), g.Int64())
	case n < 80:
		return "https://www.youtube.com/watch?v=" + g.token(11)
	case n < 92:
		return fmt.Sprintf("%s?%s=%d&%s=%s", g.page(), g.pick("id p page"), g.IntN(1e5), g.pick("lang q view"), g.word())
	case n < 99:
		return g.page() + "?utm_source=" + g.word() + "&utm_medium=social"
	default:
		return g.wrapped()
	}
}

func (g generator) tracked() string {
	return fmt.Sprintf("%s?utm_source=%s&utm_medium=email&id=%d&utm_campaign=%s_%s&utm_content=%s&%s=%s&ref=newsletter",
		g.page(), g.word(), g.IntN(1e6), g.word(), g.word(), g.token(8), g.pick("fbclid gclid msclkid"), g.token(48))
}

func (g generator) nonASCII() string {
	const words = "café straße Москва новости 東京 天気予報 서울 Ελλάδα القاهرة"
	return fmt.Sprintf("https://%s/%s/%s-%d?q=%s",
		g.pick("bücher.example пример.рф 例え.jp example.com example.org example.net"), g.pick(words), g.pick(words), g.IntN(1e6), g.pick(words))
}

func (g generator) long() string {
	link := g.page() + "?state=" + g.token(600)
	for len(link) < 2000 {
		link += fmt.Sprintf("&%s%d=%s%%20%s", g.word(), g.IntN(100), g.token(20), g.word())
	}
	return link
}

func (g generator) wrapped() string {
	wrapper := g.pick("https://www.google.com/url?sa=t&url= https://l.facebook.com/l.php?u= https://eur01.safelinks.protection.outlook.com/?url=")
	return wrapper + url.QueryEscape(g.page()+"?utm_source="+g.word()) + "&h=" + g.token(24)
}
