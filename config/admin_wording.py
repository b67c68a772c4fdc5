"""Strings of Django's admin whose own Korean is broken, such as "보기위한 1%s 를(을) 선택".

Nothing imports this. It keeps them in our catalogue, which comes before Django's.
"""

from django.utils.translation import gettext_noop

gettext_noop("Select %s to view")
gettext_noop("View %s")
gettext_noop(" By %(filter_title)s ")
gettext_noop("Action:")
gettext_noop("No action selected.")
gettext_noop("0 of %(cnt)s selected")
gettext_noop("Delete selected %(verbose_name_plural)s")
gettext_noop("Delete multiple objects")
gettext_noop("Objects")
gettext_noop("Save and add another")
gettext_noop("No, take me back")
gettext_noop("Successfully deleted %(count)d %(items)s.")
gettext_noop("The %(name)s “%(obj)s” was deleted successfully.")
gettext_noop(
    'Are you sure you want to delete the %(object_name)s "%(escaped_object)s"? '
    "All of the following related items will be deleted:"
)
gettext_noop(
    "Are you sure you want to delete the selected %(objects_name)s? "
    "All of the following objects and their related items will be deleted:"
)
