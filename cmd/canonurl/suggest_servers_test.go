package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Each function here starts a real server on loopback, with made-up content, and returns its first page.

var topics = strings.Fields("tide tea kiln moss loom fern quartz delta ember harbor juniper lantern meadow nectar orchard pebble")

func requireFiles(t *testing.T, debianPackages string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			t.Skipf("needs Debian's %s: %v", debianPackages, err)
		}
	}
}

func writeUnder(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func serveCGI(t *testing.T, handler *cgi.Handler) string {
	handler.Stderr, handler.Logger = io.Discard, log.New(io.Discard, "", 0)
	mux := http.NewServeMux()
	mux.Handle(handler.Root, handler)
	mux.Handle(handler.Root+"/", handler)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + handler.Root
}

// serveCommand starts the server that command returns for a free address.
func serveCommand(t *testing.T, command func(address string) *exec.Cmd) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	listener.Close()
	server := command(address)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return "http://" + address
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatalf("%s did not start", server)
	return ""
}

func startDokuWiki(t *testing.T) string {
	requireFiles(t, "dokuwiki and php-cli", "/usr/share/dokuwiki/doku.php", "/usr/bin/php")
	dir := t.TempDir()
	for folder := range strings.FieldsSeq("attic cache index locks log media media_attic media_meta meta tmp") {
		writeUnder(t, dir, "data/"+folder+"/.keep", "")
	}
	var start strings.Builder
	for i := range 96 {
		topic := topics[i%len(topics)]
		id := fmt.Sprintf("%s:note%d", topics[i%4], i)
		fmt.Fprintf(&start, "  * [[%s]], [[%s?from=%s|recommended]], [[%s?do=show|read]]\n", id, id, topics[i%5], id)
		writeUnder(t, dir, "data/pages/"+strings.Replace(id, ":", "/", 1)+".txt",
			fmt.Sprintf("====== On %s, part %d ======\nBack to the [[:start?from=%s|start]].\n", topic, i, topic))
	}
	writeUnder(t, dir, "data/pages/start.txt", start.String())
	writeUnder(t, dir, "conf/local.php", fmt.Sprintf(
		"<?php $conf['savedir'] = '%s/data'; $conf['useacl'] = 0; $conf['updatecheck'] = 0; $conf['breadcrumbs'] = 0; $conf['disableactions'] = 'edit,media,recent,backlink';", dir))
	prelude := writeUnder(t, dir, "prelude.php", fmt.Sprintf("<?php define('DOKU_CONF', '%s/conf/');", dir))
	return serveCommand(t, func(address string) *exec.Cmd {
		return exec.Command("/usr/bin/php", "-d", "auto_prepend_file="+prelude, "-d", "session.save_path="+dir, "-d", "opcache.enable_cli=1",
			"-S", address, "-t", "/usr/share/dokuwiki")
	}) + "/doku.php"
}

// makeRepositories returns a folder of Git repositories that have two branches each.
func makeRepositories(t *testing.T) string {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, name := range topics[:12] {
		var history strings.Builder
		for i := range 4 {
			branch := "master"
			if i == 3 {
				branch = "new-" + name
			}
			fmt.Fprintf(&history, "commit refs/heads/%s\ncommitter test <test@example.com> %d +0000\ndata <<.\nChange %d of %s\n.\n", branch, 1e9+i*86400, i, name)
			if branch != "master" {
				history.WriteString("from refs/heads/master\n")
			}
			for _, topic := range topics[:3] {
				if i == 0 || random.IntN(3) == 0 {
					fmt.Fprintf(&history, "M 644 inline %s.txt\ndata <<.\n%s of %s, draft %d\n.\n", topic, topic, name, i)
				}
			}
		}
		repository := filepath.Join(dir, name+".git")
		for _, args := range [][]string{{"init", "--quiet", "--bare", "--initial-branch=master", repository}, {"-C", repository, "fast-import", "--quiet"}} {
			git := exec.Command("git", args...)
			git.Stdin = strings.NewReader(history.String())
			if out, err := git.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
	}
	return dir
}

func startCgit(t *testing.T) string {
	const program = "/usr/lib/cgit/cgit.cgi"
	requireFiles(t, "cgit", program)
	config := writeUnder(t, t.TempDir(), "cgitrc", "virtual-root=/git\nfooter=/dev/null\nscan-path="+makeRepositories(t)+"\n")
	return serveCGI(t, &cgi.Handler{Path: program, Root: "/git", Env: []string{"CGIT_CONFIG=" + config}}) + "/"
}

func startApacheIndex(t *testing.T) string {
	const program = "/usr/sbin/apache2"
	requireFiles(t, "apache2-bin", program)
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	for i := range 640 {
		name := fmt.Sprintf("files/%s/%d/%s-%d.txt", topics[i%16], 2010+i/16%10, topics[random.IntN(len(topics))], i)
		writeUnder(t, dir, name, strings.Repeat(name+"\n", 1+random.IntN(200)))
	}
	// The index shows times and sorts by them.
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		changed := time.Unix(1e9+random.Int64N(1e8), 0)
		return errors.Join(err, os.Chtimes(path, changed, changed))
	})
	if err != nil {
		t.Fatal(err)
	}
	// Started as root, Apache changes to a user who must be able to reach the files.
	if err := os.Chmod(filepath.Dir(dir), 0o755); err != nil {
		t.Fatal(err)
	}
	return serveCommand(t, func(address string) *exec.Cmd {
		config := writeUnder(t, dir, "httpd.conf", fmt.Sprintf(`ServerRoot /usr/lib/apache2/modules
LoadModule mpm_event_module mod_mpm_event.so
LoadModule authz_core_module mod_authz_core.so
LoadModule autoindex_module mod_autoindex.so
ServerName localhost
User nobody
Group nogroup
Listen %s
PidFile %[2]s/pid
DefaultRuntimeDir %[2]s
ErrorLog %[2]s/errors
DocumentRoot %[2]s/files
Options Indexes
IndexOptions FancyIndexing
`, address, dir))
		return exec.Command(program, "-X", "-f", config)
	}) + "/"
}
