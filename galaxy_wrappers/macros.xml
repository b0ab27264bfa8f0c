<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <!-- Where the images are: the registry that was given to containers/build.py, and the directory of its SIF files.
         Singularity takes the file, so it never looks for the image in a registry. -->
    <token name="@REGISTRY@">localhost</token>
    <token name="@SIF_FOLDER@">/opt/chromlineage/images</token>

    <xml name="requirements" tokens="image">
        <edam_topics>
            <edam_topic>topic_3173</edam_topic>
        </edam_topics>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">chromlineage</requirement>
            <container type="singularity">@SIF_FOLDER@/@IMAGE@:@TOOL_VERSION@</container>
            <container type="docker">@REGISTRY@/@IMAGE@:@TOOL_VERSION@</container>
        </requirements>
    </xml>
    <xml name="version_command">
        <version_command>chromlineage --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.3389/fgene.2021.707117</citation>
            <citation type="doi">10.1186/s12859-023-05223-1</citation>
        </citations>
    </xml>

    <!-- Every data input is optional to Galaxy, which would otherwise fill it with the newest dataset of a matching datatype. -->
    <token name="@REQUIRED@">Required (Galaxy calls every input that starts empty optional).</token>

    <!-- Command-line fragments -->

    <!-- A dataset shows only the start of its job's messages, standard output first. So the cause of a failure
         and any warnings go there, and the rest of the log goes to standard error. -->
    <token name="@START@"><![CDATA[
#import re
#from shlex import quote
#set $input_entries = []
#set $files = []
#set $tree_file = None
exec 3>&2 2> log.txt &&
show_log() {
    sed -i -E -e 's/^Error: [^:]* \(data [0-9]+, .*/&. Is that the right dataset for this input?/'
        -e 's/^Error: samples\.tsv(, line [0-9]+)?:/Error: the samples:/' log.txt;
    sed -n '/^Error: /,\$p' log.txt; sed -n '/^Warning: /p' log.txt; sed '/^Warning: /d' log.txt >&3;
} &&
trap show_log EXIT &&
    ]]></token>
    <!-- Messages name files. So $dataset is linked under a name that says where the form has it, such as
         "Calls (data 7, calls.tsv)". -->
    <token name="@NAME_LINK@"><![CDATA[
#set $dataset_name = $re.sub(r"[^\w .+-]", "_", str($dataset.element_identifier))
#set $link = "%s (data %s, %s)" % ($label, $dataset.hid, $dataset_name[:50])
    ]]></token>
    <!-- Turns $input_entries into $files, the pairs of flag and path. A skipped step of a workflow gives an expression.json,
         which stands for no dataset. -->
    <token name="@LINK_FILES@"><![CDATA[
#set $missing_labels = []
#for $flag, $label, $datasets, $link_mode, $is_required in $input_entries
    #set $selected = [entry for entry in $datasets if entry and entry.ext != "expression.json"]
    #if $is_required and not $selected
        #silent $missing_labels.append('"%s"' % $label)
    #end if
    #set $used_names = set()
    #for $dataset in $selected
        @NAME_LINK@
        #if $link_mode == "directory"
            python -m zipfile -e '$dataset' $quote($link) &&
        #else
            ln -s '$dataset' $quote($link) &&
        #end if
        #if $link_mode == "named"
            #set $set_name = "%s (data %s)" % ($dataset_name, $dataset.hid) if $dataset_name in $used_names else $dataset_name
            #silent $used_names.add($dataset_name)
            #set $link = "%s=%s" % ($set_name, $link)
        #end if
        #silent $files.append(($flag, $link))
    #end for
#end for
#if $missing_labels
    echo $quote("Error: choose a dataset for " + " and ".join($missing_labels)) >&2 && false &&
#end if
    ]]></token>
    <token name="@FILE_OPTIONS@"><![CDATA[
#for $flag, $path in $files
    $flag $quote($path)
#end for
    ]]></token>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <token name="@ZIP_RESULTS@">python -m zipfile -c '$archive' out/*</token>

    <!-- Samples -->

    <token name="@TABLE@">tabular,tsv,csv</token>
    <token name="@REGIONS@">bed,encodepeak,interval,tabular</token>
    <xml name="peaks" token_need="@REQUIRED@">
        <param name="peaks" type="data_collection" collection_type="list,list:list" format="@REGIONS@,tabular.gz" optional="true" label="Peaks"
            help="@NEED@ A collection of narrowPeak, broadPeak or BED files, each named for its cell type. Name replicates like B_rep1 and B_rep2, or nest them under their cell type."/>
    </xml>
    <xml name="signal_tracks">
        <param name="signal_tracks" type="data_collection" collection_type="list,list:list" format="bigwig,bedgraph,bam,unsorted.bam,qname_sorted.bam,cram,bed,interval,tabular,tabular.gz" optional="true" label="Signal tracks"
            help="A collection of bigWig, bedGraph, BAM or fragments files. Elements are matched by name; their order does not matter."/>
    </xml>
    <xml name="tracks">
        <expand macro="signal_tracks"/>
        <param name="state_tracks" type="data_collection" collection_type="list,list:list" format="bed,bedgraph,bigbed,interval,tabular,tabular.gz" optional="true" label="Chromatin state tracks"
            help="A collection of segmentations, such as ChromHMM's or IDEAS's, with the state in the fourth column."/>
    </xml>
    <xml name="replicates">
        <param name="replicates" type="data" format="@TABLE@,txt" optional="true" label="Table of samples"
            help="Only if the samples are not named for their cell types, or have batches or conditions. Its columns are sample and cell_type, and any of batch and condition."/>
    </xml>
    <!-- The elements of the collections in $collections. Their names reach the tool through this file alone.
         An empty input has one line without names. -->
    <token name="@ELEMENTS@"><![CDATA[
#import json
#for $role, $collection in $collections.items()
    #if not $collection
        $json.dumps([$role, [], None])
    #end if
    #for $name in ($collection.keys() if $collection else [])
        #if $collection[$name].is_collection
            #for $replicate in $collection[$name].keys()
                $json.dumps([$role, [$name, $replicate], str($collection[$name][$replicate])])
            #end for
        #else
            $json.dumps([$role, [$name], str($collection[$name])])
        #end if
    #end for
#end for
    ]]></token>
    <token name="@LINK_TABLE@"><![CDATA[
#set $label, $dataset = "Table of samples", $replicates
@NAME_LINK@
ln -s '$dataset' $quote($link) &&
    ]]></token>
    <token name="@STAGE_SAMPLES@"><![CDATA[
#if $replicates
    @LINK_TABLE@
#end if
python '$__tool_directory__/stage_samples.py' samples.tsv --elements '$elements'
#if $replicates
    --table $quote($link)
#end if
#if $tree_file
    --tree '$tree_file'
#end if
&&
    ]]></token>
    <!-- The same where the samples are the columns of a table. -->
    <token name="@STAGE_COLUMNS@"><![CDATA[
#if $replicates
    @LINK_TABLE@
    python '$__tool_directory__/stage_samples.py' samples.tsv --table $quote($link) &&
#end if
    ]]></token>
    <xml name="stage_samples">
        <required_files>
            <include path="stage_samples.py"/>
        </required_files>
    </xml>

    <!-- The lineage -->

    <xml name="lineage">
        <conditional name="lineage">
            <param name="source" type="select" label="Lineage tree">
                <option value="history" selected="true">From the history</option>
                <option value="text">Type or paste it</option>
            </param>
            <expand macro="lineage_sources"/>
        </conditional>
    </xml>
    <xml name="optional_lineage" token_without="No tree">
        <conditional name="lineage">
            <param name="source" type="select" label="Lineage tree">
                <option value="history" selected="true">From the history</option>
                <option value="text">Type or paste it</option>
                <option value="none">@WITHOUT@</option>
            </param>
            <expand macro="lineage_sources"/>
            <when value="none">
                <yield/>
            </when>
        </conditional>
    </xml>
    <xml name="lineage_sources">
        <when value="history">
            <expand macro="--tree" optional="false"/>
        </when>
        <when value="text">
            <param name="text" type="text" area="true" optional="false" label="Tree" help="One parent,child pair on each line, such as HSC,CMP; or Newick. Spell the cell types as your samples do.">
                <!-- It is only written to a file. -->
                <sanitizer sanitize="false"/>
                <validator type="empty_field"/>
            </param>
        </when>
    </xml>
    <xml name="pasted_tree">
        <configfile name="pasted_tree"><![CDATA[#if $lineage.source == 'text'
$lineage.text
#end if
]]></configfile>
    </xml>
    <token name="@ADD_PASTED_TREE@"><![CDATA[
#if $lineage.source == 'text'
    #set $tree_file = $pasted_tree
    ln -s '$pasted_tree' 'The pasted tree' &&
    #silent $files.append(('--tree', 'The pasted tree'))
#elif $lineage.source == 'history'
    #set $tree_file = $lineage.tree
#end if
    ]]></token>

    <!-- The genome -->

    <xml name="reference">
        <conditional name="reference">
            <param name="source" type="select" label="Genome sequence">
                <option value="cached" selected="true">A built-in genome</option>
                <option value="history">A genome from the history</option>
                <option value="sequences">Only the sequences of the loci, from the history</option>
            </param>
            <when value="cached">
                <param name="build" type="select" label="Genome" help="The build that the peaks were called on.">
                    <options from_data_table="all_fasta">
                        <filter type="sort_by" column="2"/>
                    </options>
                    <validator type="no_options" message="This server has no built-in genome; take one from the history"/>
                </param>
            </when>
            <when value="history">
                <expand macro="--genome" optional="false"/>
            </when>
            <when value="sequences">
                <expand macro="--sequences" optional="false"/>
            </when>
        </conditional>
    </xml>
    <token name="@ADD_BUILT_IN_GENOME@"><![CDATA[
#if $reference.source == 'cached'
    ln -s '$reference.build.fields.path' 'The built-in genome' &&
    #silent $files.append(('--genome', 'The built-in genome'))
#end if
    ]]></token>

    <!-- Outputs. A wrapper lists its main one last: that tops the history, and the next form's lists. -->

    <xml name="beds" tokens="directory,label">
        <collection name="beds" type="list" label="@LABEL@ on ${on_string}">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.bed" directory="@DIRECTORY@" format="bed"/>
        </collection>
    </xml>
    <xml name="archive">
        <data name="archive" format="zip" label="All results of ${tool.name} on ${on_string}"/>
    </xml>
    <!-- Galaxy shows PDF and PNG on any server, but HTML only where an admin allows it. -->
    <token name="@REPORT_FORMATS@">--pdf --figures png</token>
    <xml name="report_outputs">
        <data name="html" format="html" from_work_dir="out/report.html" label="Report as a web page on ${on_string}"/>
        <collection name="figures" type="list" label="Figures on ${on_string}">
            <discover_datasets pattern="(?!other_k/)(?P&lt;designation&gt;.+)\.png" directory="out/figures" recurse="true" match_relative_path="true" format="png"/>
        </collection>
        <data name="pdf" format="pdf" from_work_dir="out/report.pdf" label="Report as PDF on ${on_string}"/>
    </xml>

    <token name="@REPORT_HELP@"><![CDATA[
Start with **Report as PDF**, which Galaxy shows in place. **Report as a web page** adds tables that you can search
and a look-up of loci. It is one file that needs no network: if Galaxy shows it as code, download it, unzip it and open it in
your browser. **Figures** holds the main figures as PNG files.
    ]]></token>
    <token name="@SAMPLES_HELP@"><![CDATA[
Put the files of one kind in a collection, and name each element for its cell type, as the lineage tree spells it.
A file suffix such as ``.narrowPeak``, ``.pk`` or ``.atac.bw`` is ignored.
Replicates can be given in three ways:

- names that end in ``_rep1``, ``_rep2`` and so on;
- a nested collection, with cell types outside and their replicates inside; or
- a flat collection and a *table of samples* that lists each element with its cell type. The columns ``batch`` and
  ``condition`` are optional::

    sample    cell_type    batch
    SRR001    B            donor1
    SRR002    B            donor2
    SRR003    HSC          donor1

The columns of a count table are named in the first or the last way.
    ]]></token>
    <token name="@TREE_HELP@"><![CDATA[
The lineage tree has one ``parent,child`` pair on each line, or is in Newick form. It may hold progenitors that you
did not sample::

    HSC,CMP
    HSC,CLP
    CMP,Ery
    ]]></token>
    <token name="@ARCHIVE_HELP@"><![CDATA[
**All results** is a zip file with every table and the parameters. Give it to *chromlineage report* for figures.
    ]]></token>
</macros>
