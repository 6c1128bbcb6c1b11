from rummy.cli.main import main

raise SystemExit(main())
