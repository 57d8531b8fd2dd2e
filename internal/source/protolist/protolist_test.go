package protolist

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/randfill"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(list runtime.Object) []byte {
	return must(runtime.Encode(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), list))
}

func read(item any, answer []byte) (items []string, token string, err error) {
	token, err = must(LayoutOf(item)).Read(bufio.NewReader(bytes.NewReader(answer)), func(json string) error {
		items = append(items, json)
		return nil
	})
	return items, token, err
}

func filler(seed int64, nilChance float64) *randfill.Filler {
	texts := []string{"", "", "plain", "a\"b\\c/\n\r\t\b\f\x00\x1f\x7f", "<a&b>", "é\u2028\u2029😀\ufffd", "\xff\xc3"}
	return randfill.NewWithSeed(seed).NilChance(nilChance).NumElements(1, 2).Funcs(
		func(s *string, c randfill.Continue) { *s = texts[c.Intn(len(texts))] },
		func(n *int32, c randfill.Continue) { *n = int32(c.Uint32()) * c.Int31n(2) },
		func(n *int64, c randfill.Continue) { *n = int64(c.Uint64()) * c.Int63n(2) },
		func(*metav1.TypeMeta, randfill.Continue) {},
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63n(5000), resource.DecimalSI)
		},
		func(f *metav1.FieldsV1, c randfill.Continue) {
			f.SetRawString(fmt.Sprintf(`{"f:<%d>": {}}`, c.Intn(3)))
		},
		func(r *runtime.RawExtension, c randfill.Continue) { r.Raw = fmt.Appendf(nil, `{ "a": %d }`, c.Intn(3)) },
	)
}

func TestEveryKindGivesTheJSONOfItsGoType(t *testing.T) {
	kinds := 0
	for kind, listType := range scheme.Scheme.AllKnownTypes() {
		items, isList := listType.FieldByName("Items")
		if !isList || kind.Kind != items.Type.Elem().Name()+"List" || strings.Contains(kind.Version, "alpha") || strings.Contains(kind.Version, "beta") {
			continue
		}
		kinds++
		for seed, nilChance := range []float64{0, 0, 0.1, 0.3, 0.5, 0.9} {
			list := reflect.New(listType).Interface().(runtime.Object)
			filler(int64(seed), nilChance).Fill(list)
			list.GetObjectKind().SetGroupVersionKind(kind)
			// The server's objects have been through protobuf too, which knows no empty list or map.
			stored := must(runtime.Decode(scheme.Codecs.UniversalDeserializer(), encode(list)))
			var want []string
			for _, item := range must(meta.ExtractList(stored)) {
				want = append(want, string(must(json.Marshal(item))))
			}
			got, token, err := read(reflect.New(items.Type.Elem()).Interface(), encode(stored))
			if err != nil || token != must(meta.ListAccessor(list)).GetContinue() || !slices.Equal(got, want) {
				t.Fatalf("%s, seed %d: %v, token %q\n%s", kind, seed, err, token, cmp.Diff(want, got))
			}
		}
	}
	if kinds < 50 {
		t.Errorf("only %d kinds were tried", kinds)
	}
}

func appendField(message []byte, number protowire.Number, data []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), data)
}

func listOf(kind string, items ...[]byte) []byte {
	list := appendField(nil, metadataField, nil)
	for _, item := range items {
		list = appendField(list, itemsField, item)
	}
	return append([]byte(magic), must((&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: kind}, Raw: list}).Marshal())...)
}

func TestWhatIsNotUnderstoodIsNeverDropped(t *testing.T) {
	const spec, volumes, containers, nodeName = 2, 1, 2, 10
	inSpec := func(fields []byte) []byte { return listOf("PodList", appendField(nil, spec, fields)) }
	node := appendField(nil, nodeName, []byte("a"))
	if items, _, err := read(&corev1.Pod{}, inSpec(node)); err != nil || items[0] != `{"spec":{"containers":null,"nodeName":"a"}}` {
		t.Fatalf("got %v, %v", items, err)
	}
	for name, answer := range map[string][]byte{
		"a new field":             inSpec(appendField(nil, 99, []byte("db-login"))),
		"a new volume source":     inSpec(appendField(nil, volumes, appendField(nil, 2, appendField(nil, 99, nil)))),
		"a field of another type": inSpec(protowire.AppendVarint(protowire.AppendTag(nil, nodeName, protowire.VarintType), 1)),
		"a field given twice":     inSpec(slices.Concat(node, node)),
		"a list in two parts":     inSpec(slices.Concat(appendField(nil, containers, nil), node, appendField(nil, containers, nil))),
		"a field past its parent": inSpec(node[:len(node)-1]),
		"another kind":            listOf("SecretList"),
		"more after the list":     append(listOf("PodList"), 0),
		"managed fields that are not JSON": listOf("PodList", must((&corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			ManagedFields: []metav1.ManagedFieldsEntry{{FieldsV1: metav1.NewFieldsV1(`{}}],"name":"forged","x":[{"y":{}`)}},
		}}).Marshal())),
	} {
		if items, _, err := read(&corev1.Pod{}, answer); !errors.Is(err, ErrUnknown) || len(items) > 0 {
			t.Errorf("%s: got %v, %v", name, items, err)
		}
	}
}

func TestDamagedAnswers(t *testing.T) {
	var pod corev1.Pod
	filler(3, 0.3).NumElements(1, 1).Fill(&pod.ObjectMeta)
	pod.Spec.Containers = []corev1.Container{{Name: "app", Args: []string{"a", "b"}, Ports: []corev1.ContainerPort{{ContainerPort: 80}}}}
	item := must(pod.Marshal())
	answer := listOf("PodList", item, item)
	layout := must(LayoutOf(&pod))
	for at := range answer {
		_, err := layout.Read(bufio.NewReader(bytes.NewReader(answer[:at])), func(string) error { return nil })
		if !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, ErrUnknown) {
			t.Fatalf("cut at %d of %d: got %v", at, len(answer), err)
		}
		damaged := slices.Clone(answer)
		damaged[at] ^= 1 << (at % 8)
		_, _ = layout.Read(bufio.NewReader(bytes.NewReader(damaged)), func(text string) error { // Many changes leave a valid list.
			if !json.Valid([]byte(text)) {
				t.Fatalf("damage at %d gave %s", at, text)
			}
			return nil
		})
	}
}

func TestItemsStayValid(t *testing.T) {
	var items [][]byte
	var want []string
	for i := range 300 {
		// Control characters take six times the room in JSON.
		item := corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(i)}, Data: map[string]string{"a": strings.Repeat("\x01", 40*i)}}
		items, want = append(items, must(item.Marshal())), append(want, string(must(json.Marshal(item))))
	}
	if got, _, err := read(&corev1.ConfigMap{}, listOf("ConfigMapList", items...)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d items that differ, and %v", len(got), err)
	}
}
