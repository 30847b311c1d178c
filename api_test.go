package satchel_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/satchel/satchel/"

func runGoList(t *testing.T, args ...string) []string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatalf("go list %q: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// listExportedTypes returns the types of an exported object, or of the exported fields and methods of a type.
func listExportedTypes(object types.Object) (exported []types.Type) {
	if _, isTypeName := object.(*types.TypeName); !isTypeName {
		return []types.Type{object.Type()}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			exported = append(exported, method.Type())
		}
	}
	structType, isStruct := object.Type().Underlying().(*types.Struct)
	if !isStruct {
		return append(exported, object.Type().Underlying())
	}
	for field := range structType.Fields() {
		if field.Exported() {
			exported = append(exported, field.Type())
		}
	}
	return exported
}

func TestStablePackagesExposeOnlyStableTypes(t *testing.T) {
	stable := strings.Fields(`bench encode encode/cnf encode/format encode/opb encode/pb encode/wcnf portfolio
		portfolio/features portfolio/scenario portfolio/selection portfolio/tune solvers/work treewidth`)
	exportFiles := map[string]string{}
	for _, line := range runGoList(t, "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./bench") {
		path, file, _ := strings.Cut(line, " ")
		exportFiles[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	qualifiedName := regexp.MustCompile(regexp.QuoteMeta(module) + `([\w/]+)\.\w+`)
	for _, path := range stable {
		pkg, err := packages.Import(module + path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.DeleteFunc(pkg.Scope().Names(), func(n string) bool { return !token.IsExported(n) }) {
			for _, exported := range listExportedTypes(pkg.Scope().Lookup(name)) {
				for _, match := range qualifiedName.FindAllStringSubmatch(exported.String(), -1) {
					if !slices.Contains(stable, match[1]) {
						t.Errorf("%s.%s exposes the unstable type %s", path, name, match[0])
					}
				}
			}
		}
	}
}

func TestLibraryLinksNoToolingDependency(t *testing.T) {
	tooling := regexp.MustCompile(`yaml|gonum.org/v1/plot|crillab/gophersat|cobra`)
	if i := slices.IndexFunc(runGoList(t, "-deps", "./examples/picnic"), tooling.MatchString); i >= 0 {
		t.Errorf("the README's program links the tooling package %s", runGoList(t, "-deps", "./examples/picnic")[i])
	}
}
