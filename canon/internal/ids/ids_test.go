package ids

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func masked(path string) string { return string(AppendMasked(nil, path, "{id}")) }

func checkMasks(t *testing.T, wants map[string]string) {
	t.Helper()
	for path, want := range wants {
		if got := masked(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestWordsStay(t *testing.T) {
	for word := range strings.FieldsSeq(`
		v1 V2 v1beta1 v2alpha v1.2 v1p1beta1 v20240131 2.0 1.1 api-v2 v2-preview
		oauth2 s3 ec2 k8s i18n a11y b2b 2fa 3ds 401k 1password 2-factor 3d_secure auth0 office365 route53 log4j
		sha256 sha-256 sha3-256 utf-8 UTF-8 utf8mb4 x509 base64url ed25519 secp256k1 pkcs12 x86_64 x86-64
		iso8601 iso-8859-1 rfc3339 h264 ipv6 oauth2callback t2.micro ec2-instances
		graphql index.html INDEX.HTM README.md robots.txt bootstrap.min.css logo@2x.png .well-known
		feed face decade facade deadbeef may march
		security_monitoring_notification_rules validatingwebhookconfigurations dependabot-alerts-and-updates
		rbac.authorization.k8s.io chat.postMessage oauth.v2.access projects:search $metadata _search @me ~alice
		getUserById findPetsByIds getJobV2 XMLHttpRequest OAuth2Client ListObjectsV2 DescribeDBInstances B2CUsers P2SVpnGateways
		S3Settings ec2TagSet Ipv6Cidr hl7V2Stores H264Level route53resolver x509cert mp3player win10pro 30days 3dprint ec2tags socket.io
		get-api-key aws-iam-sts how-to-buy top-10-tips middle-east en-us en-US es-419 pt_BR zh-Hans-CN
		caf%C3%A9 %E6%97%A5%E6%9C%AC c%2B%2B Shared%20Documents rechtschreibpruefung wyszukiwarka`) {
		if got := masked("/" + word); got != "/"+word {
			t.Errorf("/%s became %s", word, got)
		}
	}
}

func TestWholeIDs(t *testing.T) {
	const guid = "e40b1d0d-dc6b-4d78-9172-d183b3ff3769"
	for kind, ids := range map[string]string{
		"number": "0 42 -42 +42 007 3.14159 37.77,-122.41 1,2,3 1.2.3 " + strings.Repeat("9", 400),
		"UUID": guid + " " + strings.ToUpper(guid) + " %7B" + guid + "%7D (" + guid + ") urn:uuid:" + guid +
			" e40b1d0ddc6b4d789172d183b3ff3769 E40b1d0D-Dc6b-4d78-9172-d183b3ff3769 ffffffff-ffff-ffff-ffff-ffffffffffff",
		"date": `2024-01-31 2024-1 20240131 01-31-2024 31.01.2024 Jan-31-2024 31Jan2024 31-Jan-24 January%2031,%202024
			2024-W05 2024-Q1 10:30:00 2024-01-31T10:00:00Z 2024-01-31T10:00:00.123+01:00 2024-01-31%2010:00:00 20240131T100000Z
			2024-01-31T10:00:00.5Z`,
		"digest": "8f3a2b1 507f1f77bcf86cd799439011 e3b0c44298fc1c149afbf4c8996fb92427ae41e4 0x71C7656EC7ab88b098defB751B7401B5f6d8976F",
		"token": "01ARZ3NDEKTSV4RRFFQ69G5FAV 01arz3ndektsv4rrffq69g5fav dQw4w9WgXcQ jv-NI4X_Amg U012AB3CD kqz-mwpt-xvr 4jv-jai-fe2" +
			" B004KQZWTE c93xvkd 3thuwy w4hpf 13qwuk",
		"address": "10.0.0.1 192.168.1.1:8080 10.0.0.0%2F8 2001:db8::1 ::1 fe80::1%25eth0 00:1b:44:11:3a:b7 ann@example.com a.b+c@mail.example.co.uk" +
			" example.com shop-2.example.org",
		"value": "group%2Fproject urn:isbn:0451450523 %7Buser_id%7D API_TOKEN BRK.B us-east-1 europe-west1-b fr-par" +
			" rn:cloud:files:::photos rn:cloud:run:eu-west-1:123456789012:job:resize",
		"title": "42-some-title 7-habits-of-people a-piece-of-pie-342389250 NightlyBuildReport1652349031",
	} {
		for id := range strings.FieldsSeq(ids) {
			if got := masked("/a/" + id + "/b"); got != "/a/{id}/b" {
				t.Errorf("%s %s: got %s", kind, id, got)
			}
		}
	}
}

func TestLabelsAndExtensionsStay(t *testing.T) {
	checkMasks(t, map[string]string{
		"/product-42":                 "/product-{id}",
		"/product-4200000":            "/product-{id}",
		"/order_42.html":              "/order_{id}.html",
		"/blog-post-42":               "/blog-post-{id}",
		"/invoice-2024-00123":         "/invoice-{id}",
		"/item-12345-reviews":         "/item-{id}-reviews",
		"/item-12345-blue-shirt":      "/item-{id}",
		"/tt0111161":                  "/tt{id}",
		"/PROJ-123":                   "/PROJ-{id}",
		"/1234.json":                  "/{id}.json",
		"/42.tar.gz":                  "/{id}.tar.gz",
		"/42:cancel":                  "/{id}:cancel",
		"/42:set_default":             "/{id}:set_default",
		"/42:UpgradeToGen2":           "/{id}:UpgradeToGen2",
		"/42:dQw4w9WgXcQ":             "/{id}",
		"/key_qZx_Wk7-Jr0vXpTz93LmQa": "/key_{id}",
		"/apis/jobs.example.com/v1":   "/apis/jobs.example.com/v1",
		"/Products(42)":               "/Products({id})",
		"/report-2024-01-31.csv":      "/report-{id}.csv",
		"/main.8f3a2b1c.js":           "/main.{id}.js",
		"/cus_NffrFeUfNV2Hib":         "/cus_{id}",
		"/web-7c5ddbdf54-nfwgf":       "/web-{id}",
		"/2013/apr/25/may/7":          "/{id}/{id}/{id}/may/{id}",
		"//1//":                       "//{id}//",
	})
}

func TestTitles(t *testing.T) {
	checkMasks(t, map[string]string{
		"/2024/01/02/why-the-tide-turns":                "/{id}/{id}/{id}/{id}",
		"/2024/jan/02/science/tides.html":               "/{id}/{id}/{id}/science/{id}.html",
		"/2024/01/%E6%BD%AE%E6%B1%90":                   "/{id}/{id}/{id}",
		"/questions/11/on-green-tea":                    "/questions/{id}/{id}",
		"/questions/12/how-to-sort-a-list":              "/questions/{id}/{id}",
		"/blog/brewing_green_tea/comments":              "/blog/{id}/comments",
		"/why-the-tide-turns":                           "/{id}",
		"/the-25-deepest-lakes-of-peru-2012-10":         "/{id}",
		"/wiki/The%20Old%20Man%20and%20the%20Sea":       "/wiki/{id}",
		"/api/posts/why-the-tide-turns-twice-every-day": "/api/posts/{id}",
	})
}

func TestLongRouteWordsStay(t *testing.T) {
	for path := range strings.FieldsSeq(`
		/2024/01/feed /2024/01/02/index.html /2024/01/sales-summary /2024/01/real-estate/7 /2015-03-31/event-source-mappings
		/orders/7/mark-as-paid /items/7/add-to-cart /users/7/reset-password /users/7/two-factor-authentication
		/repos/7/code-scanning-alerts /users/7/send-password-reset-email /blog/most-popular /terms-and-conditions
		/r%C3%A9sum%C3%A9s-%C3%A9l%C3%A8ves /7/pr%C3%A9f%C3%A9rences /frequently-asked-questions /how-it-works /forgot-your-password
		/orders/7/report-a-problem /orders/7/pay-with-paypal /api/v2/siem-historical-detections/7/cancel
		/v2.1/accounts/7/responsive_html_preview /v1/7/cloud_workload_security_agent_rules`) {
		got := strings.Split(masked(path), "/")
		for i, segment := range strings.Split(path, "/") {
			if classOf(segment)&letter != 0 && got[i] != segment {
				t.Errorf("%s lost %s", path, segment)
			}
		}
	}
}

func TestRandomTokens(t *testing.T) {
	const (
		base36 = "0123456789abcdefghijklmnopqrstuvwxyz"
		base62 = base36 + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		draws  = 2000
	)
	random := rand.New(rand.NewPCG(1, 2))
	for _, test := range []struct {
		alphabet        string
		length, percent int
	}{
		{base36[:16], 8, 99}, {base36, 10, 78}, {base36, 16, 98}, {base62, 8, 94}, {base62, 14, 99}, {base62 + "-_", 11, 97}, {base62 + "-_", 21, 98},
	} {
		found := 0
		for range draws {
			token := make([]byte, test.length)
			for i := range token {
				token[i] = test.alphabet[random.IntN(len(test.alphabet))]
			}
			if masked(string(token)) == "{id}" {
				found++
			}
		}
		if 100*found < test.percent*draws {
			t.Errorf("%d characters of %d: found %d of %d, want %d%%", test.length, len(test.alphabet), found, draws, test.percent)
		}
	}
}

func FuzzAppendMasked(f *testing.F) {
	for _, path := range []string{"/a-1.b/2013/apr", "/x_aB3dE5fG7h(1)", "/%7B%C3%A9-1%", "/a@b.cd/::1/us-east-1/abc-d3f-9hi"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if got := masked(path); strings.Count(got, "/") != strings.Count(path, "/") {
			t.Errorf("%q became %q, with other segments", path, got)
		}
	})
}
