"""Bulls."""
