package canon_test
import ("testing";"fmt";"os";"sort";"strings";"math/rand/v2";"github.com/canonurl/canonurl/canon")
func TestAudit(t *testing.T) {
 p:=os.Getenv("AUDIT"); if p=="" {t.Skip()}
 r:=mustRules(t,p); g:=map[string][]string{}; seen:=map[string]bool{}; nk:=0
 for _,u:=range corpus(t,"urls-reddit.txt"){ if seen[u]{continue}; seen[u]=true; k,err:=r.URL(u); if err!=nil{nk++; if nk<15 {fmt.Println("NOKEY",err)};continue}; if p=="loose" {d,_:=canon.URL(u); if seen["k"+d]{continue}; seen["k"+d]=true}; g[k]=append(g[k],u)}
 by:=map[string][]string{}; var ks []string
 for k,us:=range g{ if len(us)<2{continue}; ks=append(ks,k)
  for _,u:=range us[1:]{ c:=map[canon.Step]int{}; for _,s:=range r.Explain(us[0]).Steps{c[s]|=1}; for _,s:=range r.Explain(u).Steps{c[s]|=2}
   rs:=map[string]bool{}; for s,v:=range c{if v!=3{rs[s.Rule]=true}}
   for x:=range rs{by[x]=append(by[x],fmt.Sprintf("%.150s  ~  %.150s",strings.TrimPrefix(us[0],"http://"),strings.TrimPrefix(u,"http://")))}}}
 fmt.Println(len(seen),len(g),nk)
 sort.Slice(ks,func(i,j int)bool{return len(g[ks[i]])>len(g[ks[j]])})
 for _,k:=range ks[:25]{fmt.Printf("BIG %d %.80s <= %.100s | %.100s\n",len(g[k]),k,g[k][1],g[k][len(g[k])-1])}
 for x,l:=range by{ sort.Strings(l); rand.New(rand.NewPCG(1,1)).Shuffle(len(l),func(i,j int){l[i],l[j]=l[j],l[i]}); os.WriteFile("/tmp/x/audit-"+p+"-"+x,[]byte(strings.Join(l,"\n")+"\n"),0o644); fmt.Println(x,len(l))}
}
