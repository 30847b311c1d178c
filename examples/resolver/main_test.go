package main

func Example() {
	main()
	// Output:
	// [web] installs [log@2.1 tls@3.0 web@2.0]
	// [web database] installs [database@5.2 log@1.4 tls@1.1 web@1.8]
	// [web database metrics] cannot be installed:
	//   web@2.0 needs tls@3.0
	//   web@1.8 needs log@1.4
	//   database@5.2 needs tls@1.1
	//   metrics@0.9 needs log@2.1
	//   only one version of tls can be installed
	//   only one version of log can be installed
	//   want web
	//   want database
	//   want metrics
}
