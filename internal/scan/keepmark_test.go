package scan

import (
	"fmt"
	"testing"
	"time"
)

func TestAnyValueButFalseKeeps(t *testing.T) {
	for _, mark := range []string{
		"labels: {gleaner.dev/ignore: %q}", "annotations: {gleaner.dev/ignore: %q}",
		"labels: {k8s-cleaner.wxs.io/ignore: %q}", "annotations: {k8s-cleaner.wxs.io/ignore: %q}",
		"labels: {kor/used: %q}",
	} {
		var objects []string
		for i, value := range []string{"false", "true", "True", "yes", "", "no", "False", "read by billing"} {
			metadata := fmt.Sprintf(mark, value)
			objects = append(objects, configMap(fmt.Sprintf("shop/marked-%d", i), metadata),
				item("Namespace", fmt.Sprintf("marked-%d", i), metadata, ""), configMap(fmt.Sprintf("marked-%d/plain", i), ""))
		}
		t.Run(mark, func(t *testing.T) {
			engine, _ := newEngine(t, objects...)
			result := engine.Scan(t.Context(), Options{}, cleaner(t, "{kind: ConfigMap}", "", ""))[0]
			expectComplete(t, result, "marked-0/plain", "shop/marked-0")
		})
	}
}

func TestAMarkEndsWithItsDate(t *testing.T) {
	var objects []string
	for name, date := range map[string]string{"past": "2030-06-14", "today": "2030-06-15", "unreadable": "14.06.2030"} {
		metadata := fmt.Sprintf("annotations: {gleaner.dev/ignore: wanted, gleaner.dev/ignore-until: %q}", date)
		objects = append(objects, configMap("shop/"+name, metadata), item("Namespace", name, metadata, ""), configMap(name+"/plain", ""))
	}
	engine, _ := newEngine(t, objects...)
	engine.Now = func() time.Time { return time.Date(2030, 6, 15, 23, 0, 0, 0, time.UTC) }
	result := engine.Scan(t.Context(), Options{}, cleaner(t, "{kind: ConfigMap}", "", ""))[0]
	expectComplete(t, result, "past/plain", "shop/past")
	for _, finding := range result.Findings {
		if want := time.Date(2030, 6, 15, 0, 0, 0, 0, time.UTC); !finding.KeptUntil.Equal(want) {
			t.Errorf("%s was kept until %s, want %s", finding.ID, finding.KeptUntil, want)
		}
	}
}
