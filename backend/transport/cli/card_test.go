package cli

func init() {
	for _, name := range []string{"boards", "labels"} {
		lists, needs["card "+name] = append(lists, name), "--project p"
	}
}
